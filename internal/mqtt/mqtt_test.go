package mqtt

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/mqtttest"
	"github.com/pixlane/pixlane/pixel"
)

type notes struct {
	sync.Mutex
	all string
}

func (n *notes) add(text string) {
	n.Lock()
	defer n.Unlock()
	n.all += text + "\n"
}

func (n *notes) await(t *testing.T, phrase string) {
	t.Helper()
	mqtttest.Await(t, "the note "+phrase, func() bool {
		n.Lock()
		defer n.Unlock()
		if strings.Contains(n.all, "s3cret") {
			t.Fatalf("a password shows in %q", n.all)
		}
		return strings.Contains(n.all, phrase)
	})
}

func open(t *testing.T, address string) (*Publisher, *notes) {
	told := new(notes)
	p, err := Open(address, told.add)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.stop()
		p.Close(t.Context())
	})
	return p, told
}

func send(p *Publisher, from, to int) (lines []string) {
	for n := from; n < to; n++ {
		fmt.Fprintln(p, n)
		lines = append(lines, strconv.Itoa(n))
	}
	return lines
}

func settled(t *testing.T, p *Publisher, published, dropped int) {
	t.Helper()
	mqtttest.Await(t, "an answer for each line", func() bool { s := p.Stats(); return s.Published+s.Dropped >= published+dropped })
	if got := p.Stats(); got.Published != published || got.Dropped != dropped {
		t.Fatalf("got %+v, want %d published and %d dropped", got, published, dropped)
	}
}

func TestEveryLineOutlivesARestartInOrder(t *testing.T) {
	broker := mqtttest.Start(t, "line/1")
	p, told := open(t, "mqtt://"+mqtttest.Login+"@"+broker.Address+"/line/1")
	want := send(p, 0, 500)
	settled(t, p, 500, 0)

	broker.Stop()
	want = append(want, send(p, 500, 1000)...)
	told.await(t, "does not accept results")
	broker.Resume()
	settled(t, p, 1000, 0)
	told.await(t, "takes results again")
	if got := broker.Received(1000); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// A broker that is killed loses what it had been sent and had not read.
func TestUnacknowledgedLinesAreSentAgain(t *testing.T) {
	broker := mqtttest.Start(t, defaultTopic)
	p, _ := open(t, "mqtt://"+mqtttest.Login+"@"+broker.Address)
	mqtttest.Await(t, "the connection", func() bool { return p.Stats().Connected })
	broker.Freeze()
	want := send(p, 0, 100)
	mqtttest.Await(t, "a line on its way", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.sent > 1
	})
	broker.Kill()
	broker.Resume()
	if got := broker.Received(100); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheQueueIsBoundedAndKeepsTheNewest(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	p, _ := open(t, "mqtt://"+silent.Addr().String())
	send(p, 0, queueLines+7)
	if settled(t, p, 0, 7); string(p.lines[0]) != "7" {
		t.Errorf("the oldest line is %s", p.lines[0])
	}
	for range 40 {
		fmt.Fprintln(p, strings.Repeat("x", 1<<20))
	}
	settled(t, p, 0, queueLines+7+8)
	p.Close(t.Context())
	settled(t, p, 0, queueLines+7+40)
}

func TestRefusalsAreExplained(t *testing.T) {
	broker := mqtttest.Start(t, "a", "max_packet_size 1000")
	_, told := open(t, "mqtt://station:s3cret!@"+broker.Address)
	told.await(t, "refuses the user or the password")
	_, told = open(t, "mqtts://"+mqtttest.Login+"@"+broker.Secure)
	told.await(t, "certificate")

	p, told := open(t, "mqtt://"+mqtttest.Login+"@"+broker.Address+"/forbidden")
	send(p, 0, 3)
	settled(t, p, 0, 3)
	told.await(t, "may write to the topic")

	p, told = open(t, "mqtt://"+mqtttest.Login+"@"+broker.Address+"/a")
	fmt.Fprintf(p, "before\n%s\nafter\n", strings.Repeat("x", 1000))
	settled(t, p, 2, 1)
	told.await(t, "no result of over")
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]address{
		"mqtt://host":                      {false, "host:1883", defaultTopic, "", "", "mqtt://host"},
		"MQTTS://me:p@/#?%:@[::1]/a/b%40c": {true, "[::1]:8883", "a/b@c", "me", "p@/#?%:", "mqtts://[::1]/a/b%40c"},
		"mqtt://me:a%20b@host:1/":          {false, "host:1", defaultTopic, "me", "a b", "mqtt://host:1/"},
	} {
		if got, err := parseAddress(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"s3cret", "tcp://me:s3cret@host", "mqtt://me:s3cret", "mqtt://me:s3cret@", "mqtt://h?password=s3cret", "mqtt://h/s3cret/+", "mqtt://h/s3cret%00"} {
		if _, err := Open(text, nil); !errors.Is(err, pixel.ErrInvalid) || strings.Contains(err.Error()+Shown(text), "s3cret") {
			t.Errorf("%s: got %v, shown as %s", text, err, Shown(text))
		}
	}
}
