package result

import "slices"

// AccessLevel says how far a widening goes.
type AccessLevel string

// The levels.
const (
	AccessPrivate AccessLevel = "private"
	AccessUnknown AccessLevel = "unknown" // it depends on a value that is known only after the apply
	AccessAdmin   AccessLevel = "administrator"
	AccessPublic  AccessLevel = "public"
)

// Rank is higher for the more dangerous.
func (l AccessLevel) Rank() int {
	return slices.Index([]AccessLevel{AccessPrivate, AccessUnknown, AccessAdmin, AccessPublic}, l)
}

// IsBroad reports whether it is public or administrator access.
func (l AccessLevel) IsBroad() bool { return l == AccessPublic || l == AccessAdmin }

// Widening is something that a change lets someone do, which they could not before.
type Widening struct {
	Level    AccessLevel `json:"level"`
	Text     string      `json:"text"`              // follows the resource's address
	Ordinary bool        `json:"ordinary,omitzero"` // not broad, and on or for something that the plan creates
}

// AccessKey is Key for a change's access, which is approved apart from its destroy.
func (c *Change) AccessKey() string { return c.Key() + " (access)" }

// HasBroadAccess reports whether the change gives public or administrator access.
func (c *Change) HasBroadAccess() bool {
	return slices.ContainsFunc(c.Access, func(w Widening) bool { return w.Level.IsBroad() })
}

// HasBroadAccess reports whether any of its changes has.
func (r *Root) HasBroadAccess() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.HasBroadAccess() })
}

// GuardsAccess reports whether the access of any of its changes needs an approval.
func (r *Root) GuardsAccess() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.GuardsAccess })
}

// AccessWidened counts the resources that widen access.
func (r *Root) AccessWidened() int {
	n := 0
	for i := range r.Changes {
		if len(r.Changes[i].Access) > 0 {
			n++
		}
	}
	return n
}

// AccessWidened totals those of all roots.
func (r *Run) AccessWidened() int {
	n := 0
	for i := range r.Roots {
		n += r.Roots[i].AccessWidened()
	}
	return n
}
