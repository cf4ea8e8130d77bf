package relay

import "testing"

func TestAwaitLeavesWorkThatIsNoLongerWanted(t *testing.T) {
	stop, release, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	ran := false
	if !Await(stop, func() { ran = true }) || !ran {
		t.Error("work that nothing stopped did not finish")
	}
	if Await(stop, func() {
		close(stop)
		<-release
		close(ended)
	}) {
		t.Error("work that is still going on counts as finished")
	}
	close(release)
	<-ended
}
