package result

import "time"

// Record is what a plan leaves in its pull request's comment, for the approval
// of its destroys and for the apply after the merge. Package review makes and
// checks it.
type Record struct {
	Version     int    `json:"v,omitzero"` // 0 is version 1
	Root        string `json:"root"`
	Location    string `json:"location,omitzero"` // a digest of where the state is
	PullRequest int    `json:"pr"`
	Branch      string `json:"branch"` // the target branch whose rules judged the plan
	Head        string `json:"head"`
	Passed      bool   `json:"passed,omitzero"`

	// Fingerprint is empty in a record that cannot stand for an apply. It digests
	// Changes, as DestroySet does Destroys; either list is left out if it does not fit.
	// Destroys also has the changes whose access needs an approval.
	Fingerprint string   `json:"fingerprint,omitzero"`
	Changes     []string `json:"changes,omitempty"`
	DestroySet  string   `json:"destroy_set,omitzero"`
	Destroys    []string `json:"destroys,omitempty"`

	// Behind are the merged pull requests whose changes the plan had too. Those are not in Changes. Waiting has
	// the ones that need no consent, which the record proves and does not require. WaitingSet digests them.
	Behind     []int    `json:"behind,omitempty"`
	WaitingSet string   `json:"waiting_set,omitzero"`
	Waiting    []string `json:"waiting,omitempty"`

	// IsPreview says that the plan was made against values that did not exist yet. Patterns then has the changes
	// with unknown values, unless it does not fit. PatternSet digests it.
	IsPreview  bool      `json:"preview,omitzero"`
	PatternSet string    `json:"pattern_set,omitzero"`
	Patterns   []Pattern `json:"patterns,omitempty"`

	// Volatile names the rules under which the changes were digested.
	Volatile []string `json:"volatile,omitempty"`
	// Places lets a refusal name the attributes that differ. It proves nothing, and is left out if it does not fit.
	Places []string `json:"places,omitempty"`
	// Touches lets another pull request see that it changes the same resources. The same holds for it.
	Touches string `json:"touches,omitzero"`

	// Since is when the destroys were first posted. Zero is the time of the comment's last edit.
	Since     time.Time `json:"since,omitzero"`
	Signature string    `json:"signature,omitzero"` // with plan-key
}

// Pattern is a change of a preview, which any change that fits it counts as.
type Pattern struct {
	Name    string `json:"n"` // a digest of its address
	Digest  string `json:"d"` // as in Record.Changes
	Action  Action `json:"a"`
	Destroy string `json:"x,omitzero"` // as in Record.Destroys
	Shape   Shape  `json:"s"`

	MayVanish bool `json:"v,omitzero"` // it may be no change, if the unknown values turn out to be the old ones
}

// Shape is a value of which some parts are unknown. With nothing but a Key it is wholly so.
type Shape struct {
	Key    string  `json:"k,omitzero"`  // a digest of its name in an object
	Sum    string  `json:"s,omitzero"`  // a digest of the value, or of an object's members that are not among Parts
	Parts  []Shape `json:"p,omitempty"` // a list's elements, or an object's members that have something unknown
	IsList bool    `json:"l,omitzero"`
}
