package flows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const encryptedByAVariable = `variable "phrase" { sensitive = true }
variable "other" { default = "" }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.phrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}`

func TestAPassphraseInAVariableReachesTheApply(t *testing.T) {
	t.Parallel()
	const phrase = "made-up-phrase-for-this-test"
	for input, text := range map[string]string{"var": "phrase=" + phrase, "var-file": "phrase.tfvars"} {
		t.Run(input, func(t *testing.T) {
			w := withOneTool(t)
			w.commit(files{"main.tf": w.root("main", encryptedByAVariable, data("a", "a")), "phrase.tfvars": `phrase = "` + phrase + `"`})
			w.commit(files{"terraform.tfvars": `phrase = "a-placeholder-for-the-phrase"`})
			e := w.on("workflow_dispatch")
			inputs := w.seal(e, with{input: text})
			inputs["var"] = strings.TrimSpace(inputs["var"] + "\nother=not the plan's")
			w.env["RUNNER_DEBUG"] = "1"
			s := w.apply(e, inputs).passes("to-add=1")
			lacks(t, s.shown(), phrase)
			if state := string(w.backend.State("main")); !strings.Contains(state, "encrypted_data") {
				t.Errorf("the state is not encrypted: %s", state)
			}
		})
	}
}

func TestEncryptionVariablesFromAFileKeepTheirTypesAndStayOutOfTheLog(t *testing.T) {
	const phrase = "made-up-phrase-for-this-test"
	w := withOneTool(t)
	code := strings.NewReplacer(
		`variable "phrase" { sensitive = true }`, "variable \"keys\" {}\nvariable \"rounds\" { type = number }",
		"var.phrase", "var.keys.main",
		"200000", "var.rounds",
	).Replace(encryptedByAVariable)
	w.commit(files{"main.tf": w.root("main", code, data("a", "a")), "keys.tfvars": `keys = { main = "` + phrase + "\" }\nrounds = 210000"})
	w.env["RUNNER_DEBUG"] = "1"
	e := w.on("workflow_dispatch")
	lacks(t, w.apply(e, w.seal(e, with{"var-file": "keys.tfvars"})).passes("to-add=1").shown(), phrase)
}

func TestAVariableThatOverridesAnotherSourceIsApplied(t *testing.T) {
	const code = `variable "size" {}
variable "zone" { default = "a" }
variable "tags" { type = set(string) }
resource "terraform_data" "a" { input = [var.size, var.zone, var.tags] }`
	withBothTools(t, func(w *world) {
		w.env["TF_CLI_ARGS"] = "-var-file=all.tfvars"
		inputs := with{"var-file": "prod.tfvars", "var": "size=large"}
		pr := w.open(files{
			"main.tf":          w.root("main", code),
			"terraform.tfvars": "size = \"small\"\ntags = []",
			"all.tfvars":       `size = "medium"`,
			"prod.tfvars":      `tags = ["b", "a"]`,
		})
		pr.plan(inputs).passes()
		w.apply(pr.merge(), inputs).passes("to-add=1")
		contains(w, string(w.backend.State("main")), "large")
	})
}

func TestAVariableWhoseTypeJSONCannotSpellIsApplied(t *testing.T) {
	names := []string{"zones", "tags", "nested", "absent", "flag", "lines", "overridden", "listLoses", "listWins", "flagWins", "fileWins"}
	code := `resource "terraform_data" "a" { input = [var.` + strings.Join(names, ", var.") + "] }"
	for _, name := range names {
		code += "\nvariable \"" + name + `" { type = any }`
	}
	w := withOneTool(t)
	w.env["TF_CLI_ARGS_plan"] = "-var fileWins=[1]"
	w.env["TF_VAR_lines"] = "true\n? [1]\n: []"
	w.commit(files{
		"main.tf": w.root("main", code),
		"terraform.tfvars": `
zones      = true ? ["a"] : []
tags       = {}
overridden = true ? [1] : []
listLoses  = true ? [1] : []
listWins   = [1]
flagWins   = true ? [1] : []`,
		"prod.tfvars": `
tags = (true
  ? { a = "$${b}" } : {}) # why
nested     = { a = [true ? [1.50] : []] }
absent     = { a = true ? null : "x" }
overridden = [2]
listLoses  = [1]
fileWins   = true ? [1] : []
listWins   = true ? [1] : []`,
	})
	inputs := with{"var-file": "prod.tfvars", "var": "flag=false ? [] : [3]\nflagWins=[1]"}
	e := w.on("workflow_dispatch")
	w.apply(e, w.seal(e, inputs)).passes("to-add=1")

	destroying := w.seal(e, plus(plus(inputs, "destroy", "true"), "allow-destroy", "terraform_data.a"))
	w.apply(e, plus(destroying, "var", "")).fails("apply").says("Nothing was applied. Give this job the same")
	w.apply(e, destroying).passes("to-destroy=1")
}

func TestAPassphraseIsSecretThoughItIsNotDeclaredSo(t *testing.T) {
	const phrase = "made-up-words-for-this-test"
	w := withOneTool(t)
	code := strings.NewReplacer("{ sensitive = true }", "{}", "var.phrase", "base64decode(var.phrase)").Replace(encryptedByAVariable)
	w.commit(files{"main.tf": w.root("main", code, data("a", "a"))})
	lacks(t, w.run(w.on("workflow_dispatch"), with{"var": "phrase=" + phrase}).fails("init").says("base64").shown(), phrase)
}

func TestAFileBehindALinkIsReadForSecretsWhereTheToolReadsIt(t *testing.T) {
	const password = "zq8Xk2LmN4vB7tRw"
	const quotedByInit = `address = "` + password + `%zz"` + "\n" + `password = "` + password + `"`
	const code = "terraform {\nbackend \"http\" {}\n}"
	w := withOneTool(t)
	top := w.TempDir()
	w.write(top, files{
		"real/linked/main.tf": code, "real/b.hcl": quotedByInit,
		"home/b.hcl": "# not what the tool reads", "home/beside/main.tf": code, "home/beside/b.hcl": quotedByInit,
	})
	link := filepath.Join(top, "home/link")
	testkit.NoError(t, os.Symlink("../real/linked", link))
	for _, inputs := range []with{
		{"backend-config": "../b.hcl"},
		{"backend-config": "missing/../../b.hcl"},
		{"backend-config": top + "/home/link/../beside/b.hcl"},
		{"backend-config": "b.hcl", "working-directory": "../beside"},
	} {
		lacks(t, w.runIn(link, w.on("workflow_dispatch"), inputs).fails("init").says("%zz").shown(), password)
	}
}

func TestABackendFileIsReadForSecretsAsTheToolSeesItFromALinkedFolder(t *testing.T) {
	const password = "zq8Xk2LmN4vB7tRw"
	w := withOneTool(t)
	top := w.TempDir()
	w.write(top, files{
		"real/linked/main.tf": "terraform {\nbackend \"http\" {}\n}",
		"real/b.hcl":          `address = "` + password + `%zz"` + "\n" + `password = "` + password + `"`,
		"home/b.hcl":          "# not what the tool reads",
	})
	link := filepath.Join(top, "home/link")
	testkit.NoError(t, os.Symlink("../real/linked", link))
	w.env["PWD"] = link
	lacks(t, w.runIn(link, w.on("workflow_dispatch"), with{"backend-config": top + "/home/b.hcl"}).fails("init").says("%zz").shown(), password)
}

func TestAJSONBackendFileIsReadAsSuchThoughItsNameEndsInASlash(t *testing.T) {
	const password = "zq8Xk2LmN4vB7tRw"
	w := withOneTool(t)
	w.commit(files{"main.tf": "terraform {\nbackend \"http\" {}\n}", "b.json": `{"address":"` + password + `%zz","password":"` + password + `"}`})
	lacks(t, w.run(w.on("workflow_dispatch"), with{"backend-config": "b.json/"}).fails("init").says("(sensitive)%zz").shown(), password)
}

func TestAValueInAFileThatTheToolMayNotReadIsNotTakenForPublic(t *testing.T) {
	const private = "zq8Xk2LmN4vB7tRw"
	w := withOneTool(t)
	top := w.TempDir()
	w.write(top, files{
		"r/main.tf":      `resource "terraform_data" "a" { input = tonumber(file("value.txt")) }`,
		"r/value.txt":    private,
		"r/p.tfvars":     `conn = "` + private + `"`,
		"other/p.tfvars": "# what the tool reads", "other/deep/keep": "\n",
	})
	testkit.NoError(t, os.Symlink("../other/deep", filepath.Join(top, "r/link")))
	inputs := with{"working-directory": "r", "var-file": "link/../p.tfvars"}
	lacks(t, w.runIn(top, w.on("workflow_dispatch"), inputs).fails("plan").says("(withheld)").shown(), private)
}

func TestATofuFileThatTerraformPassesOverUnaskedIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.commit(files{
		"main.tf":     w.root("main", `module "m" { source = "./m" }`),
		"m/main.tofu": data("a", "a"), "m/versions.tf": "terraform {}", "m/versions.tofu": "terraform {}",
	})
	w.run(w.on("workflow_dispatch"), with{"tool": ""}).passes("to-add=0").says("does not read m/main.tofu. Set")
	lacks(t, w.run(w.on("workflow_dispatch"), nil).passes().summary, "does not read")
}

func TestFlagsInTheToolsOwnVariableWork(t *testing.T) {
	withBothTools(t, func(w *world) {
		file := w.TempDir() + "/managed.txt"
		sized := `resource "terraform_data" "a" { input = var.size }`
		w.commit(files{"main.tf": w.root("main", localProvider, `variable "size" {}`, sized, localFile("f", file, "a")), "prod.tfvars": `size = "large"`})
		w.env["TF_CLI_ARGS"] = "-var-file prod.tfvars"
		e := w.on("workflow_dispatch")
		w.apply(e, w.seal(e, with{})).passes("to-add=2")

		if err := os.Remove(file); err != nil {
			w.Fatal(err)
		}
		w.env["TF_CLI_ARGS_plan"] = "-refresh=false"
		w.run(w.on("schedule"), with{"command": "drift"}).passes("drift-count=1")
	})
}

func TestEachToolGoesByTheFilesThatItReads(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.commit(files{
			"main.tf":       w.root("main", data("a", "a")),
			"versions.tf":   `terraform { required_version = ">= 1.14" }`,
			"versions.tofu": `terraform { required_version = ">= 1.10, < 1.14" }`,
		})
		w.run(w.on("workflow_dispatch"), with{"tool": w.tool}).passes("to-add=1")
	})
}

func TestATofuFileThatReplacesTheBackendsFileLeavesTheStateBehind(t *testing.T) {
	withBothTools(t, func(w *world) {
		w.deploy(data("a", "a"))
		s := w.open(files{"main.tofu": data("a", "a")}).plan(with{"tool": w.tool})
		if w.tool == "tofu" {
			s.isDenied().says("points the root at another state")
		} else {
			s.passes("to-add=0")
		}
	})
}

func TestDeletingTheTofuFileThatHadTheBackendLeavesTheStateBehind(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"backend.tf": w.root("other"), "backend.tofu": w.root("main"), "main.tf": data("a", "a")})
	w.byHand(".", "apply", "-auto-approve")
	w.open(files{"backend.tofu": ""}).plan(nil).isDenied().says("points the root at another state")
}

func TestAModuleOfOnlyTofuFilesChoosesOpenTofu(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"main.tf": w.root("main", `module "m" { source = "./m" }`), "m/main.tofu": data("a", "a")})
	w.run(w.on("workflow_dispatch"), with{"tool": ""}).passes("to-add=1")

	alias := filepath.Join(w.TempDir(), "terraform")
	testkit.NoError(t, os.Symlink(testkit.Tool(t, "tofu"), alias))
	w.run(w.on("workflow_dispatch"), with{"tool": "", "tool-path": alias}).fails("input").says("Set tool: tofu")
}

func TestAModuleThatTheToolDoesNotLoadHasNoSayInItsVersion(t *testing.T) {
	withBothTools(t, func(w *world) {
		const ancient = `terraform { required_version = "< 0.12" }`
		w.commit(files{
			"main.tf":     w.root("main", `module "m" { source = "./link" }`),
			"override.tf": `module "m" { source = "./used" }`,
			"calls.tf":    `module "n" { source = "./for-terraform" }`,
			"calls.tofu":  `module "n" { source = "./for-tofu" }`,

			"replaced/main.tf":      ancient,
			"used/main.tf":          data("a", "a"),
			"for-terraform/main.tf": ancient,
			"for-tofu/main.tf":      ancient,
		})
		testkit.NoError(w, os.Symlink("replaced", filepath.Join(w.origin, "link")))
		w.commit(files{"for-" + w.tool + "/main.tf": data("b", "b")})
		w.run(w.on("workflow_dispatch"), nil).passes("to-add=2")
	})
}

// quotesEphemeral fails only when it is applied, with an error that quotes its variable.
const quotesEphemeral = `variable "s" {
  ephemeral = true
  sensitive = true
}
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  provisioner "local-exec" { command = cidrhost("${var.s}/${terraform_data.a.id}", 1) }
}`

func TestAnEphemeralSecretInTheToolsOwnVariableIsHiddenWhenTheApplyFails(t *testing.T) {
	const secret = "made-up-quartz-lantern-91"
	for _, flags := range []string{"-var=s=" + secret, "--var 's=" + secret + "'", "-var-file p.tfvars"} {
		t.Run(flags, func(t *testing.T) {
			w := withOneTool(t)
			w.commit(files{"main.tf": w.root("main", quotesEphemeral), "p.tfvars": `s = "` + secret + `"`})
			w.env["TF_CLI_ARGS"] = flags
			e := w.on("workflow_dispatch")
			failed := w.apply(e, w.seal(e, with{})).fails("apply").says("invalid CIDR address")
			lacks(t, failed.shown(), secret)
		})
	}
}
