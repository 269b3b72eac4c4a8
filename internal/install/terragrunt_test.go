package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakemirror"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

func terragruntStandIn(version string) []byte {
	return []byte("#!/bin/sh\necho terragrunt version " + version + "\n")
}

func TestFindTerragrunt(t *testing.T) {
	m := fakemirror.New(t)
	for version, fault := range map[string]fakemirror.Fault{
		DefaultTerragrunt: fakemirror.Sound, "1.1.0": fakemirror.Sound, "1.1.1": fakemirror.BadChecksum, "1.1.2": fakemirror.NoArchive,
	} {
		m.AddTerragrunt(version, terragruntStandIn(version), fault)
	}
	for name, c := range map[string]struct {
		input, onPath string
		files         map[string]string
		want          string
	}{
		"the default":              {want: "Terragrunt " + DefaultTerragrunt + " downloaded from"},
		"any on PATH":              {onPath: "v1.2.0", want: "Terragrunt 1.2.0 from PATH (version: any)"},
		"a build without version":  {onPath: "latest", want: "Terragrunt from PATH"},
		"too old on PATH":          {onPath: "v0.99.1", want: "Terragrunt " + DefaultTerragrunt + " downloaded"},
		"the wanted one on PATH":   {input: "1.1.0", onPath: "v1.1.0", want: "1.1.0 from PATH (version: from `terragrunt`)"},
		"another on PATH":          {input: "1.1.0", onPath: "latest", want: "1.1.0 downloaded"},
		"its own version file":     {files: map[string]string{".terragrunt-version": "1.1.0\n"}, want: "(version: from `.terragrunt-version`)"},
		"the nearest version file": {files: map[string]string{".terragrunt-version": "1.1.1", "unit/.tool-versions": "go 1\nterragrunt 1.1.0"}, want: "1.1.0 downloaded"},
		"the input before a file":  {input: "1.1.0", files: map[string]string{".terragrunt-version": "0.50.0"}, want: "1.1.0 downloaded"},
		"too old in a file":        {files: map[string]string{".terragrunt-version": "0.50.0"}, want: "Terragrunt 1.0 and later"},
		"a wrong checksum":         {input: "1.1.1", want: "The checksum check failed"},
		"no program":               {input: "1.1.2", want: "404 Not Found"},
		"no such release":          {input: "1.9.9", want: "Check the version"},
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			bin := t.TempDir()
			options := ToolchainOptions{
				Mirror: m.PrivateURL, Dir: workdir.Dir{Path: top, Workspace: top}, Environ: []string{"PATH=" + bin},
				Cache: t.TempDir(), Trace: func(string) {},
			}
			if c.input != "" {
				options.Terragrunt = v(c.input)
			}
			if c.onPath != "" {
				testkit.NoError(t, os.WriteFile(filepath.Join(bin, "terragrunt"), terragruntStandIn(c.onPath), 0o755))
			}
			for file, content := range c.files {
				testkit.Write(t, filepath.Join(top, file), content)
			}
			found, err := NewToolchain(options).FindTerragrunt(t.Context(), filepath.Join(top, "unit"))
			got := found.Description
			if err != nil {
				got = fmt.Sprint(err)
			}
			if !strings.Contains(got, c.want) || strings.Contains(got, fakemirror.Password) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if cached, _ := os.ReadDir(options.Cache); err != nil && len(cached) > 0 {
				t.Errorf("a failed download left %v", cached)
			}
		})
	}
}
