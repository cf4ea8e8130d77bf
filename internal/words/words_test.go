package words

import (
	"strings"
	"testing"
)

func TestOnlyANearNameIsSuggested(t *testing.T) {
	names := strings.Fields("op x name region threshold max_matches light.sum light.max light.mean light.stddev größe")
	for wrong, want := range map[string]string{
		"po": "op", "X": "x", "nmae": "name", "Region": "region", "regions": "region", "treshhold": "threshold", "thresh": "threshold",
		"max-matchs": "max_matches", "light.maen": "light.mean", "ligth.mean": "light.mean", "light.std": "light.stddev",
		"light.mean>5": "light.mean", "grösse": "größe",
		"": "", "5": "", "y": "", "roi": "", "size": "", "light.avg": "", "light.": "",
	} {
		if want == "" {
			want = "use " + Either(names)
		} else {
			want = "did you mean " + want + "?"
		}
		if got := Suggest(wrong, names); got != want {
			t.Errorf("%q: got %q, want %q", wrong, got, want)
		}
	}
}
