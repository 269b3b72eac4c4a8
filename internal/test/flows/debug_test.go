package flows

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakealerts"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

func TestDebugLoggingShowsEachDecisionAndNoSecret(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("old", "x"))
	pr := w.open(w.main(`variable "pin" { sensitive = true }`))
	pr.push(files{configFile: allow("terraform_data.old")})
	inputs := with{"var": "pin=a b-7", "backend-config": "password=x y-8"} // too short to be recognised
	lacks(t, pr.plan(inputs).passes().log, "::debug::")

	w.env["RUNNER_DEBUG"] = "1"
	s := w.apply(pr.merge(), inputs).passes()
	contains(t, s.log,
		"::debug::trusted: true, because `refs/heads/main` is among",
		"because it is the commit before the push",
		"::debug::rules: the base's (",
		"with 1 new and 0 spent entries",
		"::debug::.: proof: by the records of the merged pull requests, reviewed. Reviewed in pull request 1.",
		"/tofu version\n", "/tofu init ", "/tofu plan ", "/tofu show ", "/tofu apply ", "-var pin=…",
		"::debug::GitHub: GET /repos/acme/infra/git/ref/heads/main: 200 OK",
	)
	lacks(t, s.shown(), "a b-7", "x y-8", fakegithub.Token)
}

func TestDebugLoggingNamesOnlyTheHostOfAnAlert(t *testing.T) {
	w := newWatch(withOneTool(t))
	w.env["RUNNER_DEBUG"] = "1"
	s := w.check(drifted).passes()
	contains(t, s.log, "::debug::alert: POST to 127.0.0.1:")
	lacks(t, s.shown(), fakealerts.WebhookPath)
}
