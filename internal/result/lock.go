package result

import "time"

// Lock is a lock on a state, as its backend describes it. Only the ID is always there.
type Lock struct {
	ID        string    `json:"id"`
	Who       string    `json:"who,omitzero"`
	Operation string    `json:"operation,omitzero"` // such as apply
	Created   time.Time `json:"created,omitzero"`
}

// Unlock is what command: unlock did to a root.
type Unlock struct {
	Released *Lock     `json:"released,omitzero"` // nil if the state was not locked
	Time     time.Time `json:"time"`
}
