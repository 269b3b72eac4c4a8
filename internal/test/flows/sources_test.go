package flows

import "testing"

func TestFilesOfACheckoutInAFolderAreNamedAsTheRepositoryHasThem(t *testing.T) {
	w := withOneTool(t)
	plan := func(block string) *step {
		e := w.open(files{"envs/a/backend.tf": w.root("a"), "envs/a/main.tf": block}).event()
		workspace := w.workspaceOf(map[string]string{"co": w.checkout(e.sha)})
		return w.runIn(workspace, e, with{"working-directory": "co/envs/a", "fmt-check": "true"})
	}
	unformatted := plan("resource \"terraform_data\" \"a\" {\ninput=1\n}\n").isDenied()
	contains(t, unformatted.log, "file=envs/a/main.tf,line=1,title=Not formatted")
	contains(t, unformatted.summary, "/envs/a/main.tf)")
	lacks(t, unformatted.shown(), "co/envs/a/main.tf")

	invalid := plan("resource \"terraform_data\" \"a\" {\n  input = var.none\n}\n").fails("plan")
	contains(t, invalid.log, "file=envs/a/main.tf,line=2")
}
