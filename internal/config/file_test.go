package config

import (
	"io/fs"
	"strings"
	"testing"
)

func TestWhichFileIsLoaded(t *testing.T) {
	for name, c := range map[string]struct {
		input, present, want string
	}{
		"none is needed":      {Names[0], "", Names[0]},
		"the other spelling":  {Names[0], Names[1], Names[1]},
		"both spellings":      {Names[0], Names[0] + " " + Names[1], "Keep one"},
		"a named one":         {"own.yml", "own.yml " + Names[0], "own.yml"},
		"a named one missing": {"own.yml", Names[0], "Check `config`"},
	} {
		file, err := Load(c.input, ".", func(name string) ([]byte, error) {
			if !strings.Contains(c.present, name) {
				return nil, fs.ErrNotExist
			}
			return []byte("version: 1"), nil
		})
		got := file.Name
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
