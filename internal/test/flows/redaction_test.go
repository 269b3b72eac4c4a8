package flows

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/test/planted"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// These stories take plans as JSON, in the shapes that real providers give them.

const token = "Xk29fjQ0aPz81LmNq7Rt"

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func created(address, after string) testkit.Change {
	return testkit.Change{Address: address, Actions: "create", After: after}
}

func updated(address, before, after string) testkit.Change {
	return testkit.Change{Address: address, Actions: "update", Before: before, After: after}
}

// parameter is marked, as the AWS provider marks them all.
func parameter(kind, text string) testkit.Change {
	values := fmt.Sprintf(`{"name":"/app/setting","type":%q,"value":%q}`, kind, text)
	return testkit.Change{Address: "aws_ssm_parameter.p", Actions: "no-op", Before: values, After: values, BeforeMask: `{"value":true}`, AfterMask: `{"value":true}`}
}

func (w *world) judge(planJSON string, inputs with) *step {
	w.Helper()
	workspace := w.TempDir()
	w.write(workspace, files{"plan.json": planJSON})
	return w.runIn(workspace, w.on("workflow_dispatch"), plus(inputs, "plan-json", "plan.json"))
}

func TestACommandAfterAPasswordStaysReadable(t *testing.T) {
	s := withOneTool(t).judge(testkit.PlanOf([]testkit.Change{
		created("x_y.a", `{"script":"set -e; PGPASSWORD=`+token+` psql -c 'DROP DATABASE prod'"}`),
		created("x_y.b", `{"note":"login with `+token+`","database":"sunshinedb"}`),
		{Address: "x_y.c", Actions: "create", After: `{"password":"sunshine"}`, AfterMask: `{"password":true}`},
	}), with{}).says("DROP DATABASE prod", "login with (sensitive)", "(sensitive)db")
	lacks(t, s.shown(), token[:12], "sunshine")
}

func TestWhatAPlanHidesAndShows(t *testing.T) {
	w := withOneTool(t)
	userData := func(version string) string {
		return `{"user_data":"` + planted.Gzip("#!/bin/sh\nexport DB="+token+"\necho "+version) + `"}`
	}
	helmValues := func(tag string) string {
		return "[" + quoted("image:\n  tag: "+tag+"\nsentry:\n  dsn: "+token+"\n") + "]"
	}
	manifest := `{"kind":"Secret","metadata":{"name":"settings"},"data":{"cookie-salt":"` + planted.Base64(token) + `"}}`
	var forms []testkit.Change
	for i, form := range []string{
		"Server=x;Uid=u;Pwd=§;", "https://a.blob.core.windows.net/c?sv=2022&sig=§", "u:§@tcp(h:3306)/db", "postgres://u:a/§@h/db",
		"https://§@github.com/o/r", "#!/bin/sh\ncurl -u admin:§ https://x\n", "#!/bin/sh\ndocker login -u a -p §\n",
		"#!/bin/sh\nzcat d.gz|mysql -uroot -p§ app\n", "#!/bin/sh\ncd /tmp;mysql -p§\n", "mysql.exe -uroot -p§", "app:§@postgres1:5432/app", "app:§@mysql01/app",
		"#!/bin/sh\ntailscale up --authkey=§\n", "A=1\nENCRYPTION_KEY=§\n", "apiVersion: v1\nkind: Secret\nstringData:\n  dsn: §\n",
	} {
		own := fmt.Sprint(i, token[:12], i) // so that no form is found by another's secret
		forms = append(forms, created(fmt.Sprintf("x_y.form%d", i), `{"setting":`+quoted(strings.Replace(form, "§", own, 1))+`}`))
	}
	for name, c := range inOrder(map[string]struct {
		changes []testkit.Change
		shown   []string
	}{
		"a plain parameter hides no name": {[]testkit.Change{parameter("String", "production"), {
			Address: "aws_db_instance.main", Actions: "delete,create", ExtraChange: `"replace_paths":[["identifier"]],`,
			Before: `{"identifier":"production-orders"}`, After: `{"identifier":"production-orders-v2"}`,
		}}, []string{"production-orders-v2"}},
		"an open range is no secret": {[]testkit.Change{
			parameter("SecureString", "0.0.0.0/0"), created("aws_security_group.ssh", `{"ingress":[{"cidr_blocks":["0.0.0.0/0"]}]}`),
		}, []string{"0.0.0.0/0"}},
		"a word that is a secret blanks no resource": {[]testkit.Change{
			parameter("SecureString", "protection"), updated("aws_db_instance.main", `{"deletion_protection":true}`, `{"deletion_protection":false}`),
		}, []string{"deletion_protection = true → false", "turns off deletion protection"}},
		"settings that only sound secret": {[]testkit.Change{
			created("aws_kms_key.k", `{"customer_master_key_spec":"SYMMETRIC_DEFAULT"}`),
			created("vault_jwt_auth_backend_role.ci", `{"token_policies":["admin"],"token_bound_cidrs":["10.0.0.0/8"]}`),
			created("aws_db_parameter_group.a", `{"parameter":[{"name":"password_encryption","value":"md5"}]}`),
		}, []string{"SYMMETRIC_DEFAULT", `"admin"`, "10.0.0.0/8", `"md5"`}},
		"gzipped user data": {[]testkit.Change{
			parameter("SecureString", token), updated("aws_launch_template.a", userData("1"), userData("2")),
		}, []string{"user_data = base64gzip(<<EOT", "export DB=(sensitive)", "+   echo 2", "though not marked sensitive"}},
		"Helm's copy of marked values": {[]testkit.Change{{
			Address: "helm_release.app", Actions: "update", BeforeMask: `{"values":[true]}`, AfterMask: `{"values":[true]}`, Unknown: `{"metadata":true}`,
			Before: `{"values":` + helmValues("1") + `,"metadata":[{"revision":3,"values":` + quoted(`{"sentry":{"dsn":"`+token+`"}}`) + `}]}`,
			After:  `{"values":` + helmValues("2") + `}`,
		}}, []string{"revision = 3"}},
		"a Secret as an object": {[]testkit.Change{created("kubernetes_manifest.a", `{"manifest":`+manifest+`}`)}, []string{"cookie-salt", "settings"}},
		"a Secret as JSON":      {[]testkit.Change{created("kustomization_resource.a", `{"manifest":`+quoted(manifest)+`}`)}, []string{"cookie-salt"}},
		"unmarked credentials":  {forms, []string{"Server=x;Uid=u;", "@tcp(h:3306)/db", "docker login -u a", "the form of a credential"}},
	}) {
		t.Run(name, func(t *testing.T) {
			s := w.in(t).judge(testkit.PlanOf(c.changes), with{}).says(c.shown...)
			lacks(t, planted.Decoded(s.shown()), token[:12])
		})
	}
}

func TestAPlanOfTheRealHelmAndKubernetesProviders(t *testing.T) {
	s := withOneTool(t).judge(testkit.Read(t, testkit.Path("testdata/helm/plan.json")), with{})
	s.says(`"replicas: 2"`, "metadata = {…} → (known after apply)", "postgres://postgres:(sensitive)@db/app", `"postgres1" → "postgres2"`)
	lacks(t, planted.Decoded(s.shown()), "k29fjQ0aPz81LmNq7", "q7z", "set-sensitive", "cookie-value", "letmein")
}

func TestDriftIsJudgedByItsRealValues(t *testing.T) {
	w := withOneTool(t)
	const (
		closed = `{"settings":[{"ip_configuration":[{"authorized_networks":[]}]}]}`
		open   = `{"settings":[{"ip_configuration":[{"authorized_networks":[{"value":"192.0.2.0/24"}]}]}]}`
	)
	for _, mask := range []string{`{}`, `{"settings":true}`} {
		outside := testkit.Change{Address: "google_sql_database_instance.a", Actions: "update", Before: closed, After: open, AfterMask: mask}
		s := w.judge(testkit.PlanOf([]testkit.Change{parameter("SecureString", "networks")}, outside), with{"command": "drift", "refresh-only": "true"})
		contains(t, testkit.Read(t, filepath.Join(s.workspace, s.outputs["report-path"])), `"high"`)
		if isMarked := mask != `{}`; strings.Contains(s.shown(), "authorized_networks") == isMarked || strings.Contains(s.shown(), "192.0.2") == isMarked {
			t.Errorf("with the mask %s:\n%s", mask, s.summary)
		}
	}
}

// Package report plays many more of these plans through the renderers alone.
func TestPlantedSecretsReachNoChannel(t *testing.T) {
	w := newWatch(withOneTool(t))
	pr := w.open(files{"notes.md": "text"})
	e := pr.event()
	for seed := range 12 {
		drawn := rapid.Custom(planted.Draw).Example(seed)
		testkit.Write(t, w.inputs["plan-json"], drawn.JSON)
		writesBefore := len(w.sent())
		planning := w.runIn(t.TempDir(), e, with{"plan-json": w.inputs["plan-json"]})
		checking := w.runIn(t.TempDir(), w.event, plus(w.inputs, "name", fmt.Sprint("root", seed))).passes()

		channels := fmt.Sprint(planning.shown(), checking.shown(), w.sent()[writesBefore:], checking.alertRequests)
		lacks(t, planted.Decoded(channels), drawn.Secrets...)
		contains(t, pr.comment().Body, drawn.Readable...)
		contains(t, checking.summary, drawn.Readable...)
	}
}
