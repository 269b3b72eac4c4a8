package terragrunt

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/value"
)

func TestIsMocked(t *testing.T) {
	const (
		onlyID   = `{"id": {"value": "real"}}`
		withTags = `{"id": {"value": "real"}, "tags": {"value": {"a": "real"}}}`
	)
	for name, c := range map[string]struct {
		mocks, output, outputs string
		merge                  unit.Merge
		skips, isUnplaced      bool
		want                   bool
	}{
		"no outputs yet":                  {mocks: `{"id": 1}`, output: "id", outputs: `{}`, want: true},
		"no outputs, and no mocks":        {mocks: `null`, output: "id", outputs: `{}`},
		"no outputs, and another's mock":  {mocks: `{"x": 1}`, output: "id", outputs: `{}`},
		"a real output":                   {mocks: `{"id": 1}`, output: "id", outputs: onlyID},
		"skipped outputs":                 {mocks: `{"id": 1}`, output: "id", outputs: onlyID, skips: true, want: true},
		"a missing one, unmerged":         {mocks: `{"x": 1}`, output: "x", outputs: onlyID},
		"a missing one, merged":           {mocks: `{"x": 1}`, output: "x", outputs: onlyID, merge: unit.ShallowMerge, want: true},
		"a real one beside a merged one":  {mocks: `{"x": 1, "id": 1}`, output: "id", outputs: onlyID, merge: unit.ShallowMerge},
		"all, with a merged one":          {mocks: `{"x": 1}`, outputs: onlyID, merge: unit.ShallowMerge, want: true},
		"all, and all real":               {mocks: `{"id": 1}`, outputs: onlyID, merge: unit.ShallowMerge},
		"a missing key, merged shallowly": {mocks: `{"tags": {"b": 1}}`, output: "tags", outputs: withTags, merge: unit.ShallowMerge},
		"a missing key, merged deeply":    {mocks: `{"tags": {"b": 1}}`, output: "tags", outputs: withTags, merge: unit.DeepMerge, want: true},
		"a real key, merged deeply":       {mocks: `{"tags": {"a": 1}}`, output: "tags", outputs: withTags, merge: unit.DeepMerge},
		"unknown mocks, merged":           {output: "x", outputs: onlyID, merge: unit.ShallowMerge, want: true},
		"unknown mocks, and a real one":   {output: "id", outputs: onlyID, merge: unit.ShallowMerge},
		"never asked for":                 {mocks: `{"id": 1}`, output: "id", want: true},
		"someone has outputs":             {mocks: `{"id": 1}`, output: "id", outputs: onlyID, isUnplaced: true},
		"someone has none":                {mocks: `{"id": 1}`, output: "id", outputs: `{}`, isUnplaced: true, want: true},
		"someone's may be merged":         {mocks: `{"id": 1}`, output: "id", outputs: onlyID, isUnplaced: true, merge: unit.ShallowMerge, want: true},
	} {
		mocks := ctyjson.SimpleJSONValue{Value: cty.DynamicVal}
		if c.mocks != "" {
			testkit.NoError(t, mocks.UnmarshalJSON([]byte(c.mocks)))
		}
		got := given{byUnit: map[string]Outputs{}}
		outputs, _ := readOutputs([]byte(c.outputs))
		switch {
		case c.isUnplaced:
			got.unplaced = []Outputs{outputs}
		case c.outputs != "":
			got.byUnit["vpc"] = outputs
		}
		dependency := unit.Dependency{Dir: "vpc", Mocks: mocks.Value, Merge: c.merge, SkipsOutputs: c.skips}
		if isMocked(dependency, c.output, got) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestHiddenDependenciesMayBeMocked(t *testing.T) {
	hidden := &unit.Unit{HidesBlocks: true}
	if findStandIns(hidden, nil, given{}).HasMocks() {
		t.Error("a unit that read no outputs may have mocks")
	}
	if !findStandIns(hidden, nil, given{unplaced: []Outputs{{}}}).HasMocks() {
		t.Error("a unit that read outputs through a hidden block has none")
	}
}

// onVPC reads a unit whose dependency has mocks for id and zone, and merges them.
func onVPC(code string) *unit.Unit {
	const dependency = `dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { id = "mock", zone = "mock" }
  mock_outputs_merge_strategy_with_state = "shallow"
}
`
	fsys := fstest.MapFS{"app/" + unit.File: {Data: []byte(dependency + code)}}
	return unit.NewReader(fsys, unit.Place{Dir: "/repo", RepoRoot: "/repo"}).Read("app")
}

func TestOutputsThatAreInputsAsTheyAre(t *testing.T) {
	got := given{byUnit: map[string]Outputs{"vpc": {"id": {}, "cidr": {}, "arn": {Partial: &value.Value{Kind: value.Unknown}}}}}
	for inputs, want := range map[string]string{
		`dependency.vpc.outputs`:                                     "[{vpc arn} {vpc zone}]",
		`merge({ zone = "a" }, dependency.vpc.outputs)`:              "[{vpc arn} {vpc zone}]",
		`merge(dependency.vpc.outputs, { zone = "a" })`:              "[{vpc arn}]",
		`merge(dependency.vpc.outputs, { arn = "a" }, { zone = 1 })`: "[]",
		`{ for k, v in dependency.vpc.outputs : upper(k) => v }`:     "[{vpc }]",
	} {
		found := findStandIns(onVPC("inputs = "+inputs), []string{"id", "cidr", "arn", "zone"}, got)
		if fmt.Sprint(found.outputs) != want {
			t.Errorf("%s: got %v, want %s", inputs, found.outputs, want)
		}
	}
	if findStandIns(onVPC("inputs = dependency.vpc.outputs"), []string{"id"}, got).HasMocks() {
		t.Error("a mock that the module does not declare counts")
	}
}

func TestAStandInInGeneratedCodeIsNamed(t *testing.T) {
	got := given{byUnit: map[string]Outputs{"vpc": {"id": {}, "arn": {Partial: &value.Value{Kind: value.Unknown}}}}}
	for output, isNamed := range map[string]bool{"id": false, "arn": true, "zone": true} {
		said := findStandIns(onVPC(`generate "g" { contents = dependency.vpc.outputs.`+output+` }`), nil, got).Description()
		if strings.Contains(said, "generated code") != isNamed {
			t.Errorf("%s: got %q", output, said)
		}
	}
}
