package flows

import (
	"fmt"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// These stories are about a token that can read the code, and no pull request.

func (w *world) tokenForCodeOnly() string {
	const token = "token-for-code-only"
	w.github.AddToken(token, fakegithub.Grant{Login: fakegithub.Bot, Permissions: fakegithub.Permissions{"contents": "read", "actions": "read"}})
	return token
}

func TestConsentOnAPushWhosePullRequestsCannotBeRead(t *testing.T) {
	w := withOneTool(t)
	w.deploy(database("v0"))
	inputs := with{"github-token": w.tokenForCodeOnly()}
	merge := func(entry string) event {
		change := w.main(database(entry))
		change[configFile] = fmt.Sprintf("allow: [{address: terraform_data.db, %s}]", entry)
		return w.open(change).merge()
	}

	w.run(merge("reason: intended in pull request 1"), inputs).passes("to-destroy=1").says("Without pull-requests: read nothing checks")
	w.run(merge("pull-request: 2, reason: intended"), inputs).passes("to-destroy=1").says("Without pull-requests: read nothing checks")
}

func TestAnUpdateBehindANewerCommitSaysWhatItCouldNotCheck(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("a", "0"))
	first := w.open(w.main(data("a", "1"))).merge()
	inputs := plus(w.seal(first, nil), "github-token", w.tokenForCodeOnly())
	w.open(w.main(data("a", "2"))).merge()

	w.apply(first, inputs).passes("to-change=1").says("Without pull-requests: read nothing checks that no newer commit is being applied")
}
