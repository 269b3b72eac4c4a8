// Package unit reads a Terragrunt unit's configuration without running Terragrunt, and so
// without running the repository's code. What only a run can tell is unknown.
package unit

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// The names that Terragrunt looks for.
const (
	File      = "terragrunt.hcl"
	StackFile = "terragrunt.stack.hcl"
	CacheDir  = ".terragrunt-cache"
)

// Unit is what a terragrunt.hcl says, with all that it includes. Its paths are those of the Reader's file system.
type Unit struct {
	Dir       string
	HasSource bool
	Source    string   // the directory of a local source, or ""
	Calls     []string // the directories of the local modules that generated code calls

	Includes []string
	Files    []string // that it reads or looks for, its own and its includes among them
	Folders  []string // in which it may read anything; some may be files
	// Unresolved says why it may read more than that, or is "".
	Unresolved string
	// HidesBlocks says that it includes or reads a configuration that could not be found or parsed.
	HidesBlocks bool
	// SetsEnvironment says that some command, and so its hooks, may get variables that the others do not.
	SetsEnvironment bool

	Dependencies map[string]Dependency // by Output.Dependency
	After        []string              // the directories of all the units that it comes after, sorted

	Inputs  map[string]cty.Value // with OutputsIn for where their unknown parts come from
	Spreads []Spread
	// OtherInputs are the outputs that give further inputs whose names are not known.
	OtherInputs []Output
	// OtherUses are the outputs that go elsewhere, such as into generated code.
	OtherUses []Output

	RemoteState     RemoteState
	Generated       []Generated
	RequiredVersion string // of the tool
}

// Dependency is a dependency block.
type Dependency struct {
	Name  string
	Dir   string    // "" if it is not known
	Mocks cty.Value // null without any

	SkipsOutputs bool // by skip_outputs or enabled
	Merge        Merge
}

// Merge is how mocks fill in for a dependency that has some outputs.
type Merge int

// The strategies.
const (
	NoMerge Merge = iota
	ShallowMerge
	DeepMerge
)

// Output is an output of a dependency.
type Output struct {
	Dependency string
	Name       string // "" for all of them
}

// RemoteState is the remote_state block. What is unknown in it is text that starts with StandIn.
type RemoteState struct {
	File    string // "" if there is none
	Backend string
	Config  map[string]cty.Value
}

// Generated is the code of a generate block, with a StandIn for each part that is unknown.
type Generated struct{ File, Contents string }

// Reads returns every output that the unit uses.
func (u *Unit) Reads() []Output {
	outputs := slices.Concat(outputsOf(u.Spreads), u.OtherInputs, u.OtherUses)
	for _, name := range slices.Sorted(maps.Keys(u.Inputs)) {
		outputs = append(outputs, OutputsIn(u.Inputs[name])...)
	}
	return distinct(outputs)
}

// HasMocks reports whether any dependency has some.
func (u *Unit) HasMocks() bool {
	for _, dependency := range u.Dependencies {
		if !dependency.Mocks.IsNull() {
			return true
		}
	}
	return false
}
