package expiry

import (
	"errors"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Entry is a comment that starts with a record.
type Entry struct {
	Comment  github.Comment
	Location string
	Record   Record // zero if it is Unreadable
	// Unreadable is why the record cannot be read, or nil.
	Unreadable error
}

// EntryOf reads a comment on a pull request. Whether it is to be believed is for IsOurs and WhyNotBelieved to say.
func EntryOf(comment github.Comment, pullRequest int) (Entry, bool) {
	m := recordLine.FindStringSubmatch(comment.Body)
	if m == nil {
		return Entry{}, false
	}
	record, err := unpack(m[1], m[2], m[3], pullRequest)
	return Entry{Comment: comment, Location: m[2], Record: record, Unreadable: err}, true
}

// MayExist reports whether the entry is anything but the record of a teardown.
func (e Entry) MayExist() bool { return e.Record.TornDown.IsZero() }

// IsOurs reports whether the comment is by the viewer, or by the repository's own workflows, whose records a
// person's token must see too. Anyone else could post an old record anew, signature and all.
func (e Entry) IsOurs(viewer string) bool {
	return strings.EqualFold(e.Comment.Author, viewer) || strings.EqualFold(e.Comment.Author, github.ActionsBot)
}

var errEdited = errors.New("someone edited its comment")

// WhyNotBelieved says why an entry of ours may not be as tfwarden wrote it, or is "". A signature does not excuse an
// edit, since a comment's history has its older records, signatures and all. Only a bot's comment cannot be edited unseen.
func (e Entry) WhyNotBelieved(key review.Key, isEditedByOthers bool) string {
	switch {
	case e.Unreadable != nil:
		return e.Unreadable.Error()
	case isEditedByOthers:
		return errEdited.Error()
	case key != "" && e.Record.Signature == "":
		return "it was written without `plan-key`, and this run has one"
	case key != "" && !e.Record.isSignedWith(key):
		return "it was changed, or written with another `plan-key`"
	case key == "" && NeedsKey(e.Comment.Author):
		return "it was posted with a personal token, whose owner can edit it unseen, and this run has no `plan-key`"
	case !e.MayExist(): // its names go into no matrix
		return ""
	}
	if err := e.Record.CheckNames(); err != nil {
		return err.Error()
	}
	return ""
}

// NeedsKey reports whether that author's records are believed only for their signature.
func NeedsKey(author string) bool { return !strings.HasSuffix(author, "[bot]") }

// Thread is the entries on one pull request, in the order of their comments.
type Thread struct {
	Ours, Foreign []Entry
}

// ThreadOf sorts a pull request's comments.
func ThreadOf(comments []github.Comment, pullRequest int, viewer string) Thread {
	var thread Thread
	for _, comment := range comments {
		entry, isEntry := EntryOf(comment, pullRequest)
		switch {
		case !isEntry:
		case entry.IsOurs(viewer):
			thread.Ours = append(thread.Ours, entry)
		default:
			thread.Foreign = append(thread.Foreign, entry)
		}
	}
	return thread
}

// Current returns, for each state, the entry of ours that was written last.
func (t Thread) Current() []Entry {
	last := map[string]Entry{}
	for _, entry := range t.Ours {
		if !entry.Comment.UpdatedAt.Before(last[entry.Location].Comment.UpdatedAt) {
			last[entry.Location] = entry
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Ours), func(entry Entry) bool { return last[entry.Location].Comment.ID != entry.Comment.ID })
}

// Of returns the current entry for a state.
func (t Thread) Of(location string) (Entry, bool) {
	for _, entry := range t.Current() {
		if entry.Location == location {
			return entry, true
		}
	}
	return Entry{}, false
}

// HasEnvironment reports whether any environment of the pull request may still exist. That includes
// one in another state which only someone else's comment tells of: it may be another workflow's, with a token of its own.
func (t Thread) HasEnvironment() bool {
	isAnothers := func(entry Entry) bool {
		_, isOurs := t.Of(entry.Location)
		return !isOurs && entry.MayExist()
	}
	return slices.ContainsFunc(t.Current(), Entry.MayExist) || slices.ContainsFunc(t.Foreign, isAnothers)
}

// HasNamesake reports whether an environment like the record's exists in another state.
func (t Thread) HasNamesake(r Record) bool {
	return slices.ContainsFunc(t.Current(), func(entry Entry) bool {
		return entry.MayExist() && entry.Location != r.Location && entry.Record.Root == r.Root && entry.Record.Label == r.Label
	})
}

// CommentToEdit returns the id of the author's last comment for a state, or 0. An edit of another's would not be believed.
func (t Thread) CommentToEdit(location, author string) int64 {
	for _, entry := range slices.Backward(t.Ours) {
		if entry.Location == location && strings.EqualFold(entry.Comment.Author, author) {
			return entry.Comment.ID
		}
	}
	return 0
}
