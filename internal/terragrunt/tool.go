package terragrunt

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// useTool sets the tool up as a call asks.
func (r *Runner) useTool(c call) error {
	if err := r.Close(); err != nil {
		return err
	}
	r.config.LearnInputs(Inputs{Dir: c.Dir, Environ: c.Environ, Args: c.Args})
	settings := toolSettings(r.settings, c)
	tool, err := terraform.NewRunner(r.binary, settings)
	if err != nil {
		return err
	}
	r.tool = tool
	r.toolSettings = settings
	return nil
}

// toolSettings adds a call to the run's own settings, which win where both have one.
func toolSettings(own terraform.Settings, c call) terraform.Settings {
	settings := own
	settings.Dir = c.Dir
	settings.Environ = c.Environ
	settings.Workspace = cmp.Or(own.Workspace, env.Get(c.Environ, "TF_WORKSPACE"))
	settings.ExtraArgs = map[string][]string{c.Args[0]: slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool {
		isSavedPlan := c.Args[0] == "apply" && arg == c.Args[len(c.Args)-1] && !strings.HasPrefix(arg, "-")
		return arg == marker || isSavedPlan || c.Args[0] == "apply" && arg == "-destroy"
	})}
	if given := FlagValues(c.Args, "parallelism"); len(given) > 0 && own.Parallelism == 0 {
		settings.Parallelism, _ = strconv.Atoi(given[len(given)-1]) // the tool reports what is no number
	}
	settings.VarFiles = nil
	for _, name := range own.VarFiles {
		settings.VarFiles = append(settings.VarFiles, from(own.Dir, name))
	}
	settings.BackendConfig = nil
	for _, item := range own.BackendConfig {
		if !strings.Contains(item, "=") {
			item = from(own.Dir, item)
		}
		settings.BackendConfig = append(settings.BackendConfig, item)
	}
	return settings
}

// FlagValues returns what a flag of the tool's is given, in either of its forms.
func FlagValues(args []string, flag string) []string {
	var values []string
	for i, arg := range args {
		name, text, isAssigned := strings.Cut(arg, "=")
		switch {
		case name != "-"+flag && name != "--"+flag:
		case isAssigned:
			values = append(values, text)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

// previous returns the entries with the values that they have in environ, or empty.
func previous(entries, environ []string) []string {
	var before []string
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		before = append(before, name+"="+env.Get(environ, name))
	}
	return before
}

// withTool runs work on the tool, and takes over its diagnostics.
func (r *Runner) withTool(work func() error) error {
	err := work()
	r.take(r.tool)
	return err
}

func (r *Runner) take(tool *terraform.Runner) {
	for _, d := range tool.Diagnostics {
		r.diagnostics = append(r.diagnostics, r.inRepository(d))
	}
	tool.Diagnostics = nil
}

// inRepository points a diagnostic at the file that the cache has a copy of, or else at the unit.
func (r *Runner) inRepository(d result.Diagnostic) result.Diagnostic {
	if d.File == "" || filepath.IsAbs(d.File) && !strings.Contains(d.File, unit.CacheDir) {
		return d
	}
	if original := r.originalOf(d.File); original != "" {
		d.File = original
		return d
	}
	place := "This is at " + prose.Code(d.File+":"+strconv.Itoa(d.Line)) + ", which Terragrunt generates or downloads."
	d.Detail = strings.TrimSpace(d.Detail + "\n\n" + place)
	d.File = filepath.Join(r.settings.Dir, unit.File)
	d.Line = 0
	return d
}

// originalOf is "" for a file of the tool's that the repository does not have.
func (r *Runner) originalOf(name string) string {
	copied := from(r.WorkDir(), name)
	relative, _ := filepath.Rel(r.WorkDir(), copied) // both are absolute
	dirs := []string{r.settings.Dir}                 // its files replace the source's
	if source := r.config.Unit.Source; source != "" {
		dirs = append(dirs, r.config.Abs(source))
	}
	for _, dir := range dirs {
		if original := filepath.Join(dir, relative); haveSameContent(original, copied) {
			return original
		}
	}
	return ""
}

func haveSameContent(a, b string) bool {
	first, err := os.ReadFile(a)
	second, _ := os.ReadFile(b) // what is missing differs
	return err == nil && slices.Equal(first, second)
}

// module is the code that the tool runs.
func (r *Runner) module() *roots.Module { return roots.Load(os.DirFS(r.WorkDir()), ".") }

func (r *Runner) ephemeralVariables() []string {
	var names []string
	for _, variable := range r.module().Variables {
		if variable.Ephemeral {
			names = append(names, variable.Name)
		}
	}
	return names
}

// isInCacheOf reports whether dir lies in the cache of the unit in unitDir.
func isInCacheOf(unitDir, dir string) bool {
	return strings.HasPrefix(realPath(dir), filepath.Join(realPath(unitDir), unit.CacheDir)+"/")
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
