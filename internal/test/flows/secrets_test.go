package flows

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// These stories need the real tools, for what those print and which marks they lose.

// hides checks every channel.
func (w *world) hides(s *step, secrets ...string) {
	w.Helper()
	lacks(w, s.shown()+w.sent(), secrets...)
}

func TestAPieceOfAVarLineBelongsToTheValueBeforeIt(t *testing.T) {
	w := withOneTool(t)
	const tail = "Zq8madeUpTail9x"
	pr := w.open(w.main(`variable "pw" { sensitive = true }`, `variable "size" {}`,
		`resource "terraform_data" "a" { input = "${nonsensitive(length(var.pw))} long, ${var.size}" }`))

	w.hides(pr.plan(with{"var": "pw=k3," + tail + "=w, size=small"}).passes().says("20 long, small"), tail)
	w.hides(pr.plan(with{"var": "size=small\npw=k3\n" + tail + "=w"}).fails("input").says("Item 3 of var"), tail)
	pr.plan(with{"var": "pw=k3\nsiez=small"}).fails("input").says("Did you mean size?")

	w.hides(pr.plan(with{"var": "size=small,pw=a", "backend-config": "password=k3," + tail + "=w"}).fails("init").says("after a comma"), tail)
}

func TestAFailedProvisionerShowsNeitherItsCommandNorItsOutput(t *testing.T) {
	withBothTools(t, func(w *world) {
		kept := filepath.Join(w.TempDir(), "ephemeral")
		change := w.main(randomProvider, "ephemeral \"random_password\" \"x\" {\n  length  = 20\n  special = false\n}",
			provisioned("a", "echo ${ephemeral.random_password.x.result} | tee "+kept+"; exit 3"),
			provisioned("b", "echo ${local.pw}; false"), `locals { pw = sensitive(trimspace(file("pw.txt"))) }`)
		change["pw.txt"] = "Wv7-from-a-file-9\n"
		s := w.apply(w.reviewed(change, nil), nil).fails("apply").says("terraform_data.a", "ended with status 3", "To see more")
		w.hides(s, strings.TrimSpace(testkit.Read(w, kept)), "Wv7-from-a-file-9", "| tee")
	})
}

func TestAnApplyWithEphemeralValuesWithholdsWhatItsErrorsQuote(t *testing.T) {
	withBothTools(t, func(w *world) {
		change := w.main(randomProvider, "ephemeral \"random_password\" \"x\" {\n  length  = 20\n  special = false\n}",
			"resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n"+
				"    command = tonumber(self.id != \"\" ? ephemeral.random_password.x.result : \"1\")\n  }\n}")
		says := map[string]string{"terraform": `cannot convert "(withheld)"`, "tofu": "cannot convert this ephemeral string"}
		w.apply(w.reviewed(change, nil), nil).fails("apply").says(says[w.tool])
	})
}

func TestAPlanThatFailsWithholdsTheValuesThatItQuotes(t *testing.T) {
	withBothTools(t, func(w *world) {
		change := w.main(`output "a" { value = tonumber(trimspace(file("pw.txt"))) }`, `output "b" { value = tonumber("twelve") }`)
		change["pw.txt"] = "letmein\n"
		w.hides(w.open(change).plan(nil).fails("plan").says(`cannot convert "(withheld)"`, `cannot convert "twelve"`, "Run the tool yourself"), "letmein")
	})
}

func TestAnOutputOfAnotherRootIsSecretIfThatRootSaysSo(t *testing.T) {
	w := withOneTool(t)
	const seed = "drawn-by-the-db-root"
	w.deployIn("db", fmt.Sprintf("output \"seed\" {\n  value     = %q\n  sensitive = true\n}", seed), `output "host" { value = "db.internal" }`)
	w.commit(files{"cache/main.tf": w.root("cache", "output \"host\" {\n  value     = \"a\"\n  sensitive = true\n}")})
	reader := fmt.Sprintf("data \"terraform_remote_state\" \"db\" {\n  backend = \"http\"\n  config  = { address = %q }\n}", w.backend.Address("db"))
	const outputs = "${data.terraform_remote_state.db.outputs."
	pr := w.open(files{"app/main.tf": w.root("app", reader, data("app", outputs+"seed} at "+outputs+"host}"))})

	s := pr.plan(changedRoots).passes("to-add=1").says(`"(sensitive) at db.internal"`, "copies of values that are secret elsewhere")
	w.hides(s, seed)

	path, err := binary()
	testkit.NoError(t, err)
	fromItsFolder := w.exec(filepath.Join(w.checkout(pr.event().sha), "app"), path, "plan", "--tool", w.tool)
	contains(t, fromItsFolder, `"(sensitive) at db.internal"`)
}

func TestTheRootsOfARunShareTheirSecrets(t *testing.T) {
	w := withOneTool(t)
	const shared = "kept-in-a-file"
	pr := w.open(files{
		"a/main.tf":  w.root("a", `resource "terraform_data" "copy" { input = "is ${file("../shared.txt")}" }`),
		"z/main.tf":  w.root("z", `resource "terraform_data" "own" { input = sensitive(file("../shared.txt")) }`),
		"shared.txt": shared,
	})
	inputs := with{"roots": "all", "concurrency": "1"}
	w.hides(pr.plan(inputs).passes("to-add=2").says(`"is (sensitive)"`), shared)
	w.hides(w.apply(pr.merge(), inputs).passes("to-add=2"), shared)
}

func TestATokenThatGitPutsInAModulesAddressIsNotShown(t *testing.T) {
	const token = "invented0token0for0this0test0123456789ab"
	for name, user := range map[string]string{"as the password": "ci:" + token, "as the user": token} {
		t.Run(name, func(t *testing.T) {
			w := withOneTool(t)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("WWW-Authenticate", `Basic realm="modules"`)
				w.WriteHeader(http.StatusUnauthorized)
			}))
			defer server.Close()
			withUser := strings.Replace(server.URL, "://", "://"+user+"@", 1)
			w.git("config", "--global", "url."+withUser+"/.insteadOf", server.URL+"/")
			pr := w.open(w.main(fmt.Sprintf(`module "m" { source = "git::%s/modules.git" }`, server.URL)))
			w.hides(pr.plan(nil).fails("init").says("modules.git"), token)
		})
	}
}
