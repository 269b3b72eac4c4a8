package flows

import "testing"

// These stories are about which deleted files are named as not planned.

func TestTheOldFilesOfAMovedRootAreAccountedFor(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	w.backend.SetState("envs-prod", w.backend.State("prod"))
	for _, state := range []string{"prod", "envs-prod"} {
		s := w.open(w.moving("prod", "envs/prod", state)).plan(with{"working-directory": "envs/prod"})
		lacks(t, s.passes("exitcode=0").summary, "not planned")
	}
}

func TestTheOldFilesOfAMovedModuleAreAccountedFor(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"app/main.tf": callOf("lib"), "lib/main.tf": callOf("leaf"), "leaf/main.tf": data("a", "a"), "other/main.tf": w.root("other")})
	w.deployIn("prod", callOf("app"))
	inputs := with{"working-directory": "prod"}
	pr := w.open(files{
		"app/main.tf": callOf("lib2"),
		"lib/main.tf": "", "lib2/main.tf": callOf("leaf2"),
		"leaf/main.tf": "", "leaf2/main.tf": data("a", "a"),
	})
	lacks(t, pr.plan(inputs).passes("exitcode=0").summary, "not planned")

	pr.push(files{"other/main.tf": ""})
	pr.plan(inputs).passes("exitcode=0").says("1 changed file not planned", "other/main.tf")
}

func TestAJobThatNamesItsRootStillNamesADeletedOne(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("db", "rows"))
	w.open(w.moving("prod", "envs/prod", "envs-prod")).plan(with{"roots": "envs/prod"}).passes().says("prod/backend.tf")
}
