package lens

import (
	"os"
	"testing"
)

// What is read must be written in a form that is read again, and then stays as it is.
func FuzzFiles(f *testing.F) {
	for _, name := range []string{"opencv.yaml", "world-v1.yaml"} {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Add([]byte("camera_matrix: [700, 0, 300, 0, 700, 240, 0, 0, 1]\ndistortion: [0.1, 0, 0, 0, 0]")) // with no size
	f.Fuzz(func(t *testing.T, text []byte) {
		survivesSaving(t, text, parseLens)
		survivesSaving(t, text, parseWorld)
	})
}

func survivesSaving[T interface{ YAML() string }](t *testing.T, text []byte, parse func(keys) (T, error)) {
	resave := func(text []byte) (string, error) {
		root, err := parseYAML(text)
		if err != nil {
			return "", err
		}
		value, err := parse(root)
		if err != nil {
			return "", err
		}
		return value.YAML(), nil
	}
	if saved, err := resave(text); err == nil {
		if again, err := resave([]byte(saved)); again != saved {
			t.Errorf("%s\nbecame %s: %v", saved, again, err)
		}
	}
}
