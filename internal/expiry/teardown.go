package expiry

import (
	"errors"
	"time"
)

// ErrNotRecorded says that a pull request has temporary environments, and that the state is not one of them.
var ErrNotRecorded = errors.New("the pull request has no record of an environment in this state")

// Teardown is what GitHub says just before a state is destroyed. The list or
// the event that started the job may be minutes old, or days in a re-run.
type Teardown struct {
	Location    string
	PullRequest PullRequest
	Others      []PullRequest  // those with a recent record of the same state
	Edited      map[int64]bool // by someone else, by comment id
	Now         time.Time
}

// KeptFor returns the pull request that still needs the state, or 0 if it may be destroyed. A pull request
// that never had a temporary environment needs no record: its workflow has rules of its own.
func (t Teardown) KeptFor() (int, error) {
	pull := t.PullRequest
	entry, isRecorded := pull.Thread.Of(t.Location)
	otherUser := usersOfStates(t.Others, t.Edited, t.Now)[t.Location]
	hasEnvironments := pull.HasLabel || len(pull.Thread.Ours) > 0
	switch {
	case pull.IsOpen && entry.Unreadable != nil:
		return 0, entry.Unreadable
	case pull.IsOpen && t.Edited[entry.Comment.ID]:
		return 0, errEdited
	case isRecorded && entry.livesOn(pull.IsOpen, t.Now):
		return pull.Number, nil
	case otherUser != 0:
		return otherUser, nil
	case hasEnvironments && (!isRecorded || !entry.MayExist()):
		return 0, ErrNotRecorded
	}
	return 0, nil
}

// usersOfStates returns, by state, an open pull request that may still need it. It needs no
// signature, and counts a record that was edited or cannot be read: that can only keep something from being destroyed.
func usersOfStates(pulls []PullRequest, edited map[int64]bool, now time.Time) map[string]int {
	users := map[string]int{}
	for _, pull := range pulls {
		for _, entry := range pull.Thread.Current() {
			isUnknown := entry.Unreadable != nil || edited[entry.Comment.ID]
			if pull.IsOpen && (isUnknown || entry.livesOn(pull.IsOpen, now)) {
				users[entry.Location] = pull.Number
			}
		}
	}
	return users
}

func (e Entry) livesOn(isOpen bool, now time.Time) bool {
	return e.MayExist() && e.Record.Due(isOpen, now) == ""
}
