package result

import "slices"

// Overlap is another open pull request whose plan changes some of the same resources.
type Overlap struct {
	PullRequest int      `json:"pull_request"`
	Addresses   []string `json:"addresses"`
}

// MarkWaiting notes which other pull request each change belongs to. The numbers are by Change.Key, or for an output by output.NAME.
func (r *Root) MarkWaiting(waitsIn map[string]int) {
	for i := range r.Changes {
		r.Changes[i].WaitsIn = waitsIn[r.Changes[i].Key()]
	}
	for i := range r.Invocations {
		r.Invocations[i].WaitsIn = waitsIn[r.Invocations[i].Key()]
	}
	for i := range r.Outputs {
		r.Outputs[i].WaitsIn = waitsIn["output."+r.Outputs[i].Address]
	}
}

// WaitsFor lists the pull requests that some of the root's changes belong to.
func (r *Root) WaitsFor() []int {
	var numbers []int
	for _, changes := range [][]Change{r.Changes, r.Outputs, r.Invocations} {
		for i := range changes {
			if n := changes[i].WaitsIn; n != 0 && !slices.Contains(numbers, n) {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Own returns the root without the changes that belong to other pull requests.
func (r *Root) Own() *Root {
	if len(r.WaitsFor()) == 0 {
		return r
	}
	return r.PartOf(0)
}

// PartOf returns a copy of the root with only the changes that wait in a pull request.
func (r *Root) PartOf(pullRequest int) *Root {
	isOthers := func(c Change) bool { return c.WaitsIn != pullRequest }
	part := *r
	part.Changes = slices.DeleteFunc(slices.Clone(r.Changes), isOthers)
	part.Outputs = slices.DeleteFunc(slices.Clone(r.Outputs), isOthers)
	part.Invocations = slices.DeleteFunc(slices.Clone(r.Invocations), isOthers)
	return &part
}
