package planner

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terragrunt"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/value"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// This file is what differs for a root that is a Terragrunt unit.

func (d *WorkingDir) isUnit() bool { return d.options.Tree.Module(d.root.Path).Unit != nil }

func (d *WorkingDir) startUnit(ctx context.Context) error {
	found, err := d.options.Tools.FindTerragrunt(ctx, d.path)
	if err != nil {
		return err
	}
	d.log.Print("Using " + found.Description)
	config := terragrunt.Config{
		Program:     found.Path,
		Temp:        d.options.Temp,
		Caches:      d.unitCaches,
		Unit:        d.options.Tree.Module(d.root.Path).Unit,
		Abs:         d.options.Dir.Abs,
		LearnInputs: d.learnInputs,
		LearnOutput: func(output *value.Value) { d.secrets.AddVariables([]value.Value{*output}, nil) },
		Recover:     d.log.Recover,
	}
	for _, dir := range d.options.Tree.Linker().UnitsBefore(d.root.Path) {
		config.Needs = append(config.Needs, d.options.Dir.Abs(dir))
	}
	d.unit = terragrunt.NewRunner(d.binary, d.settings, config)
	d.unit.Feed(d.expected)
	d.runner = d.unit
	return nil
}

// learnInputs is readVariables for the code in the cache, with what Terragrunt gives it.
func (d *WorkingDir) learnInputs(inputs terragrunt.Inputs) {
	d.values = d.treeIn(inputs.Dir).Evaluator().Values(".", givenTo(d, inputs))
	d.secrets.AddEnvironment(inputs.Environ)
	d.secrets.AddVariables(d.values.Sensitive, d.values.Others)
}

// treeIn reads the code in a directory as the tool does.
func (d *WorkingDir) treeIn(dir string) *roots.Tree {
	return roots.NewTree(workdir.Dir{Path: dir}.FS(), roots.DialectOf(d.binary.Name))
}

// toolDir is where the tool runs. For a unit that is known only once Init has run.
func (d *WorkingDir) toolDir() string {
	if d.unit == nil {
		return d.path
	}
	return cmp.Or(d.unit.WorkDir(), d.path)
}

// Expect comes before the Init of a root that is to get a Preview, since a unit reads its dependencies even then.
func (d *WorkingDir) Expect(feeds []Feed) {
	d.expected = map[string]terragrunt.Outputs{}
	for _, feed := range feeds {
		if feed.Unit != "" && feed.Obstacle == "" {
			d.expected[feed.Unit] = feed.Planned
		}
	}
}

// previewUnit has Terragrunt read the outputs that Expect was given.
func previewUnit(ctx context.Context, d *WorkingDir, feeds []Feed) (Planned, error) {
	defer os.Remove(d.planFile)
	var planned Planned
	err := d.runner.Quietly(func() (err error) {
		planned, err = Plan(ctx, d, Request{isPreview: true})
		if err != nil {
			return d.firstError(d.runner.Reported(), err)
		}
		d.previewDiagnostics = d.runner.Reported()
		return nil
	})
	if err != nil {
		return Planned{}, err
	}
	planned.Preview = strings.TrimSpace(describeFeeds(feeds) + " " + planned.Preview)
	return planned, nil
}

// useRealOutputs ends what Expect began.
func (d *WorkingDir) useRealOutputs() {
	if d.unit != nil {
		d.unit.Feed(nil)
	}
}

// describeStandIns says what the last plan had in place of real outputs, or is "".
func (d *WorkingDir) describeStandIns() string {
	if d.unit == nil {
		return ""
	}
	return d.unit.StandIns().Description()
}

// CheckMocks refuses the last plan if it had a mock.
func (d *WorkingDir) CheckMocks() error {
	if d.unit == nil || !d.unit.StandIns().HasMocks() {
		return nil
	}
	return d.unit.StandIns().Refusal()
}

// logHooks comes last, when most secrets are known. One can span lines, so the whole is scrubbed at once.
func (d *WorkingDir) logHooks() {
	if d.location != "" && !d.knowsState && d.hookOutput() != "" { // a hook could read the state, and we never did
		d.withholdHookOutput()
	}
	if output := d.hookOutput(); output != "" {
		d.log.Print(output)
	}
}

func (d *WorkingDir) hookOutput() string {
	if d.unit == nil {
		return ""
	}
	return d.unit.Hooks.String()
}

// learnStateForHooks is for a failed plan, which leaves the state's secrets unknown. A hook may have printed them.
func (d *WorkingDir) learnStateForHooks(ctx context.Context) {
	if d.hookOutput() == "" {
		return
	}
	if _, err := learnState(ctx, d, ""); err != nil {
		d.withholdHookOutput()
	}
}

func (d *WorkingDir) withholdHookOutput() {
	if d.unit != nil {
		d.unit.Hooks.Withhold()
	}
}

// withoutTerragruntFiles drops the files that Terragrunt writes again before it applies, and those in the caches of other units.
func (d *WorkingDir) withoutTerragruntFiles(files []bundle.File) []bundle.File {
	if !d.options.Tree.ReadsUnits() {
		return files
	}
	return slices.DeleteFunc(files, func(file bundle.File) bool {
		if slices.Contains(strings.Split(file.Path, "/"), unit.CacheDir) { // the path starts within the unit's own
			return true
		}
		if d.unit == nil || !strings.Contains(filepath.Join(d.toolDir(), file.Path), unit.CacheDir) {
			return false
		}
		name := filepath.Base(file.Path)
		original, err := os.ReadFile(filepath.Join(d.path, file.Path))
		isCopy := err == nil && slices.Equal(original, file.Data)
		isGenerated := roots.IsConfig(file.Path) && name == file.Path
		return isCopy || isGenerated || strings.HasPrefix(name, ".terragrunt")
	})
}
