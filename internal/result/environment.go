package result

import "time"

// Due is why a temporary environment is to be torn down. It is "" for one that lives on.
type Due string

// The reasons for a teardown.
const (
	DueExpired Due = "expired"
	DueClosed  Due = "closed" // its pull request is closed or merged
)

// Environment is a root's state that was applied for a pull request, with expires-after.
type Environment struct {
	Name        string    `json:"name"`
	Path        string    `json:"path"`
	Workspace   string    `json:"workspace,omitzero"`
	Label       string    `json:"label,omitzero"`
	PullRequest int       `json:"pr_number"`
	URL         string    `json:"url,omitzero"` // of the comment that records it
	Owner       string    `json:"owner"`
	Expires     time.Time `json:"expires"`

	Due Due `json:"due,omitzero"`
	// KeptFor is another pull request whose environment has the same state and lives on. It is why this one is not due.
	KeptFor int `json:"kept_for,omitzero"`
}

// Inventory is the answer of command: expired.
type Inventory struct {
	Time         time.Time     `json:"time"` // by GitHub's clock
	Environments []Environment `json:"environments"`
	NotChosen    int           `json:"not_chosen,omitzero"` // how many others the inputs leave out
}

// Due returns the environments that are to be torn down.
func (i *Inventory) Due() []Environment {
	var due []Environment
	for _, environment := range i.Environments {
		if environment.Due != "" {
			due = append(due, environment)
		}
	}
	return due
}
