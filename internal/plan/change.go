package plan

import (
	"strconv"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Change is one entry of a plan. An address is not unique: a deposed object
// repeats the address of the current one.
type Change struct {
	Address         string
	PreviousAddress string // set when the resource moved
	Deposed         string // the key of a deposed object
	Type            string
	Provider        string
	Action          result.Action
	Actions         []string // as the plan spells them
	Reason          string   // the plan's action_reason; for an invocation, what triggers it
	Imported        bool
	ImportID        string
	ReplacePaths    []value.Path

	values rawValues
}

// rawValues stay undecoded until they are needed.
type rawValues struct {
	Before, After                                 string
	AfterUnknown, BeforeSensitive, AfterSensitive *mask
}

// Key tells a change from the others of its plan. That of an output is output.NAME.
func (c *Change) Key() string {
	if c.Type == "" && c.Action != result.Invoke {
		return "output." + c.Address
	}
	named := result.Change{Address: c.Address, Deposed: c.Deposed}
	return named.Key()
}

// Acts reports whether applying the plan does anything for this entry.
func (c *Change) Acts() bool {
	return c.Action != result.NoOp || c.Imported || c.PreviousAddress != ""
}

// Masked reports whether the plan says which of the values are sensitive.
// Terraform did not before 0.15.
func (c *Change) Masked() bool {
	v := &c.values
	beforeMasked := isNull(v.Before) || v.BeforeSensitive != nil
	afterMasked := isNull(v.After) || v.AfterSensitive != nil
	return beforeMasked && afterMasked
}

// Values decodes both sides anew. What either side marks is Hidden on both,
// and without masks every attribute is.
func (c *Change) Values() (before, after *value.Value) {
	before, after = c.values.decode(c.Type)
	if !c.Masked() {
		c.hideAttributes(before)
		c.hideAttributes(after)
	}
	return before, after
}

// hideAttributes leaves only the names of a resource's attributes to be shown.
// Anything else, such as an output, is hidden whole.
func (c *Change) hideAttributes(side *value.Value) {
	isResource := c.Type != ""
	hasAttributes := side.Is(value.Object) || side.IsNull()
	side.Hidden = !isResource || !hasAttributes
	for i := range side.Items {
		side.Items[i].Hidden = true
	}
}

func (v *rawValues) decode(resourceType string) (before, after *value.Value) {
	before = decode(v.Before)
	after = decode(v.After)
	after.SetUnknown(v.AfterUnknown.tree())
	applyMask(resourceType, v.BeforeSensitive.tree(), before, after)
	applyMask(resourceType, v.AfterSensitive.tree(), after, before)
	return before, after
}

// applyMask marks own and hides the same places on both sides.
func applyMask(resourceType string, marks, own, other *value.Value) {
	own.Masked(marks, func(v *value.Value) { v.Marked = true })
	hide := func(v *value.Value) { v.Hidden = !v.IsNull() }
	for _, side := range []*value.Value{own, other} {
		side.Masked(marks, hide)
		// terraform_data copies input to output and loses the marks on the way.
		if resourceType == "terraform_data" {
			side.Get("output").Masked(marks.Get("input"), hide)
		}
	}
}

// decode is for JSON that the reader's decoder has handed over, and so has checked.
func decode(raw string) *value.Value { return value.Checked(raw) }

func isNull[T ~string | ~[]byte](raw T) bool { return len(raw) == 0 || raw[0] == 'n' }

// isManaged takes a mode that it does not know for managed, so that the guard sees it.
func isManaged(mode string) bool { return mode != "data" && mode != "ephemeral" }

func decodePaths(raw string) []value.Path {
	if isNull(raw) {
		return nil
	}
	var paths []value.Path
	for _, steps := range decode(raw).Items {
		if path := pathOf(steps.Items); len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// pathOf stops at a set's element, which the plan names by its whole value.
func pathOf(steps []value.Value) value.Path {
	var path value.Path
	for _, step := range steps {
		if step.Kind == value.String {
			path = append(path, value.Key(step.Text))
			continue
		}
		index, err := strconv.Atoi(step.Text)
		if err != nil || step.Kind != value.Number {
			break
		}
		path = append(path, value.Index(index))
	}
	return path
}
