package github

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The schema promises no order for userContentEdits, so both of its ends are read.
const historyFields = `{
      id
      body
      lastEditedAt
      editor { __typename login }
      firstEdits: userContentEdits(first: 1) { nodes { editedAt editor { __typename login } } }
      lastEdits: userContentEdits(last: 1) { nodes { editedAt editor { __typename login } } }
    }`

const editsQuery = `query($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on IssueComment ` + historyFields + `
    ... on Issue ` + historyFields + `
  }
}`

// maxNodes is the most ids that one nodes query takes.
const maxNodes = 100

// EditedByOthers reports, by comment id, whether the body may be someone else's work: the last edit was not the
// author's, or the body is no longer the one given. An edit by the author replaces the whole body, and so clears those
// before it. A comment that GitHub says nothing about is an error.
func (c *Client) EditedByOthers(ctx context.Context, comments []Comment) (map[int64]bool, error) {
	type reply struct {
		Nodes []commentHistory `json:"nodes"`
	}
	edited := make(map[int64]bool, len(comments))
	for batch := range slices.Chunk(comments, maxNodes) {
		ids := make([]string, len(batch))
		for i, comment := range batch {
			ids[i] = comment.NodeID
		}
		data, err := query[reply](ctx, c, graphQLRequest{Query: editsQuery, Variables: map[string][]string{"ids": ids}})
		if err != nil {
			return nil, fmt.Errorf("read who edited comments: %w", err)
		}
		for i, comment := range batch {
			if i >= len(data.Nodes) || !data.Nodes[i].describes(comment) {
				return nil, outagef("read who edited comment %d: the reply holds no history for it", comment.ID)
			}
			history := data.Nodes[i]
			edited[comment.ID] = !history.lastWrittenBy(comment.Author) || !sameText(history.Body, comment.Body)
		}
	}
	return edited, nil
}

type commentHistory struct {
	ID           string     `json:"id"`
	Body         string     `json:"body"`
	LastEditedAt *time.Time `json:"lastEditedAt"`
	Editor       *actor     `json:"editor"`
	FirstEdits   *editList  `json:"firstEdits"`
	LastEdits    *editList  `json:"lastEdits"`
}

type editList struct {
	Nodes []struct {
		EditedAt time.Time `json:"editedAt"`
		Editor   *actor    `json:"editor"`
	} `json:"nodes"`
}

func (h commentHistory) describes(comment Comment) bool {
	return h.ID != "" && h.ID == comment.NodeID && h.FirstEdits != nil && h.LastEdits != nil
}

// lastWrittenBy needs the comment's editor and the newer end of its history to agree on the author. Times are in whole
// seconds, so between equal ones the editor alone decides.
func (h commentHistory) lastWrittenBy(author string) bool {
	edited := h.LastEditedAt != nil || h.Editor != nil
	if edited && !h.Editor.is(author) {
		return false
	}
	var newestOwn, newestByOthers time.Time
	for _, edit := range slices.Concat(h.FirstEdits.Nodes, h.LastEdits.Nodes) {
		if edit.Editor.is(author) {
			newestOwn = later(newestOwn, edit.EditedAt)
		} else {
			newestByOthers = later(newestByOthers, edit.EditedAt)
		}
	}
	return !newestByOthers.After(newestOwn)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// actor is nil for a deleted account.
type actor struct {
	Type  string `json:"__typename"`
	Login string `json:"login"`
}

// is compares with a REST login. GraphQL leaves [bot] off an app's name; the type puts it back, so that a person with
// the app's name does not pass for it.
func (a *actor) is(login string) bool {
	if a == nil {
		return false
	}
	name := a.Login
	if a.Type == "Bot" {
		name = strings.TrimSuffix(name, "[bot]") + "[bot]"
	}
	return strings.EqualFold(name, login)
}
