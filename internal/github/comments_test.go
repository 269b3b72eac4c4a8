package github_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestOursOnPageThreeAmongPastedMarkers(t *testing.T) {
	server, client := start(t)
	for range 125 {
		server.AddComment(1, "stranger", "<!-- tfwarden -->")
		server.AddComment(1, "github-actions", "<!-- tfwarden -->")
	}
	id := server.AddComment(1, fakegithub.Bot, "<!-- tfwarden -->")
	server.Faults.Inject(faults.Rule{Kind: faults.DropMidReply, Path: "/comments", Nth: 2})

	comments, err := client.OwnComments(t.Context(), 1)
	testkit.NoError(t, err)
	testkit.Equal(t, len(comments), 1)
	testkit.Equal(t, comments[0].ID, id)

	edited, err := client.EditComment(t.Context(), id, "new")
	testkit.NoError(t, err)
	testkit.Equal(t, edited.UpdatedAt.After(edited.CreatedAt), true)
	testkit.Equal(t, server.Comments(1)[250].Body, "new")
}

func TestNumberZeroSendsNothing(t *testing.T) {
	server, client := start(t)
	_, err := client.OwnComments(t.Context(), 0)
	testkit.WantError(t, err, "not the number")
	testkit.Equal(t, len(server.Requests()), 0)
}

func TestBodyLimit(t *testing.T) {
	_, client := start(t)
	_, err := client.CreateComment(t.Context(), 1, strings.Repeat("é", 32768))
	testkit.NoError(t, err)
	_, err = client.CreateComment(t.Context(), 1, strings.Repeat("é", 32768)+".")
	testkit.WantError(t, err, "too long")
	_, err = client.CreateComment(t.Context(), 1, "")
	testkit.WantError(t, err, "blank")
}

func TestEditedByOthers(t *testing.T) {
	server, client := start(t)
	want := map[int64]bool{}
	for range 20 { // more than one batch
		for _, test := range []struct {
			editors []string
			want    bool
		}{
			{nil, false},
			{[]string{fakegithub.Bot}, false},
			{[]string{"ana", fakegithub.Bot}, false},
			{[]string{fakegithub.Bot, "ana"}, true},
			{[]string{"github-actions"}, true}, // a person, not the app
			{[]string{"other[bot]"}, true},
			{[]string{""}, true}, // a deleted account
		} {
			id := server.AddComment(1, fakegithub.Bot, "record")
			for _, editor := range test.editors {
				server.EditComment(id, editor, "edited")
			}
			want[id] = test.want
		}
	}
	comments, err := client.OwnComments(t.Context(), 1)
	testkit.NoError(t, err)
	got, err := client.EditedByOthers(t.Context(), comments)
	testkit.NoError(t, err)
	testkit.Equal(t, got, want)
}

func TestOurLaterEditDoesNotVouchForTheBodyAlreadyRead(t *testing.T) {
	server, client := start(t)
	id := server.AddComment(1, fakegithub.Bot, "record")
	server.EditComment(id, "ana", "forged")
	comments, err := client.OwnComments(t.Context(), 1)
	testkit.NoError(t, err)
	server.EditComment(id, fakegithub.Bot, "record")
	got, err := client.EditedByOthers(t.Context(), comments)
	testkit.NoError(t, err)
	testkit.Equal(t, got[id], true)
}

func TestUnknownEditorsAreAnError(t *testing.T) {
	server, client := start(t)
	comment, err := client.CreateComment(t.Context(), 1, "record")
	testkit.NoError(t, err)
	for _, reply := range []string{
		`{}`, `{"data":{"nodes":[]}}`, `{"data":{"nodes":[null]}}`, `{"data":{"nodes":[{"id":"` + comment.NodeID + `"}]}}`,
	} {
		server.Faults.Inject(faults.Rule{Reply: faults.Respond(http.StatusOK, reply)})
		_, err = client.EditedByOthers(t.Context(), []github.Comment{comment})
		testkit.WantError(t, err, "the reply holds no")
	}
	server.DeleteComment(comment.ID)
	_, err = client.EditedByOthers(t.Context(), []github.Comment{comment})
	testkit.Equal(t, github.NotFound(err), true)
}
