package planted

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// Plan is a plan in which every resource has drifted, and is changed back.
type Plan struct {
	JSON     string
	Secrets  []string
	Readable []string // no secret is a part of these
}

// source is a place from which a secret can be known. Each is JSON with %s for the quoted secret.
type source struct{ resourceType, values, mask string }

var sources = []source{
	{"any_thing", `{"input":%s}`, `{"input":true}`},
	{"any_thing", `{"input":{"alice":%s}}`, `{"input":true}`},
	{"any_thing", `{"environment":{"DB_PASSWORD":%s}}`, `{}`},
	{"any_thing", `{"env":[{"name":"API_TOKEN","value":%s}]}`, `{}`},
	{"aws_ssm_parameter", `{"name":"/app/a","type":"SecureString","value":%s}`, `{"value":true}`},
	{"aws_ssm_parameter", `{"name":"/app/db/password","type":"String","value":%s}`, `{"value":true}`},
	{"kubernetes_secret_v1", `{"data":{"cookie":%s}}`, `{"data":true}`},
	{"kubernetes_manifest", `{"manifest":{"kind":"Secret","stringData":{"cookie":%s}}}`, `{}`},
}

// documents are sources too, as the marked text that holds a secret.
var documents = []func(secret string) string{
	func(secret string) string { return "image:\n  tag: 1\ndb:\n  password: " + quote(secret) + "\n" },
	func(secret string) string { return `{"db":{"port":1,"token":` + quote(secret) + `}}` },
	func(secret string) string { return Gzip("db:\n  password: " + quote(secret) + "\n") },
}

// encodings spell a secret as a copy of it may.
var encodings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return hex.EncodeToString([]byte(text)) },
	func(text string) string { return Base64("user:" + text) },
	func(text string) string { return Gzip("#!/bin/sh\necho " + text + "\n") },
	func(text string) string { return Base64("content: " + Gzip(text)) },
	url.QueryEscape,
	quote,
}

// carriers are attributes with a copy of a secret, and beside it something that must stay readable.
var carriers = []func(copied, readable string) string{
	func(copied, readable string) string { return quote(readable + " " + copied) },
	func(copied, readable string) string { return quote(readable + "\n  run " + copied + "\ndone\n") },
	func(copied, readable string) string { return fmt.Sprintf(`[%s,%s]`, quote(copied), quote(readable)) },
	func(copied, readable string) string { return fmt.Sprintf(`{%s:%s}`, quote(copied), quote(readable)) },
	func(copied, readable string) string {
		return fmt.Sprintf(`[{"a":%s,"b":%s}]`, quote(copied), quote(readable))
	},
	func(copied, readable string) string {
		return quote(fmt.Sprintf(`{"a":[%s],"b":%s}`, quote(copied), quote(readable)))
	},
}

// harmless are marks that must hide nothing elsewhere, each with a readable value that has the marked text in it.
var harmless = []struct {
	source
	marked, readable string
}{
	{source{"aws_ssm_parameter", `{"name":"/stage","type":"String","value":%s}`, `{"value":true}`}, "production", "production-orders"},
	{source{"aws_ssm_parameter", `{"name":"/zones","type":"StringList","value":%s}`, `{"value":true}`}, "zone-a,zone-b", "zone-a,zone-b,zone-c"},
	{source{"azurerm_api_management_named_value", `{"secret":false,"value":%s}`, `{"value":true}`}, "backend-pool", "backend-pool-two"},
	{source{"any_thing", `{"input":%s}`, `{"input":true}`}, "0.0.0.0/0", "0.0.0.0/0"},
	{source{"any_thing", `{"input":%s}`, `{"input":true}`}, "enabled", "enabled-for-all"},
	{source{"any_thing", `{"policy":%s}`, `{"policy":true}`}, `{"Statement":[{"Action":"s3:DeleteObjectVersion"}]}`, "s3:DeleteObjectVersion"},
	{source{"helm_release", `{"values":[%s]}`, `{"values":[true]}`}, "imagePullSecrets:\n- a\nservice:\n  type: LoadBalancer\n", "LoadBalancer"},
}

var secretText = rapid.OneOf(
	rapid.StringMatching(`Z[a-z][0-9][A-Za-z0-9]{7,30}`),
	rapid.StringMatching(`Z[a-z][0-9][a-z]{4}[!-~]{2,10}[a-z]{4}`), // with a shorter start, it could be a path such as app1eu/token
	rapid.SampledFrom([]string{"letmein", "changeme", "hunter22", "mot de passé"}),
)

// Draw draws a plan.
func Draw(t *rapid.T) Plan {
	b := builder{t: t}
	for range rapid.IntRange(1, 3).Draw(t, "secrets") {
		secret := secretText.Draw(t, "secret")
		b.Secrets = append(b.Secrets, secret)
		b.addSource(secret)
		for range rapid.IntRange(1, 3).Draw(t, "copies") {
			b.addCopy(secret)
		}
	}
	for range rapid.IntRange(0, 3).Draw(t, "harmless marks") {
		mark := rapid.SampledFrom(harmless).Draw(t, "harmless")
		b.addMarked(mark.source, mark.marked)
		b.Readable = append(b.Readable, mark.readable)
		b.addUpdate(quote(b.readable()), quote(mark.readable))
	}
	b.JSON = testkit.PlanOf(rapid.Permutation(b.changes).Draw(t, "order"), b.drift...)
	return b.Plan
}

type builder struct {
	Plan
	t              *rapid.T
	changes, drift []testkit.Change
}

func (b *builder) readable() string {
	text := fmt.Sprintf("readable%c", 'A'+len(b.Readable))
	b.Readable = append(b.Readable, text)
	return text
}

func (b *builder) addSource(secret string) {
	if rapid.IntRange(0, 2).Draw(b.t, "kind of source") == 0 {
		b.addMarked(source{"any_thing", `{"input":[%s]}`, `{"input":[true]}`}, rapid.SampledFrom(documents).Draw(b.t, "document")(secret))
		return
	}
	b.addMarked(rapid.SampledFrom(sources).Draw(b.t, "source"), secret)
}

// addMarked adds a resource that has the text now, will have it, or both.
func (b *builder) addMarked(s source, text string) {
	c := testkit.Change{Address: fmt.Sprintf("%s.r%d", s.resourceType, len(b.changes))}
	c.Actions = rapid.SampledFrom([]string{"no-op", "create", "delete"}).Draw(b.t, "actions")
	values := strings.Replace(s.values, "%s", quote(text), 1)
	if c.Actions != "create" {
		c.Before = values
		c.BeforeMask = s.mask
	}
	if c.Actions != "delete" {
		c.After = values
		c.AfterMask = s.mask
	}
	b.changes = append(b.changes, c)
}

// addCopy adds a change that has a copy on one side. All of its other side must stay readable.
func (b *builder) addCopy(secret string) {
	copied := rapid.SampledFrom(encodings).Draw(b.t, "encoding")(secret)
	with := rapid.SampledFrom(carriers).Draw(b.t, "carrier")(copied, b.readable())
	without := quote(b.readable())
	if rapid.Bool().Draw(b.t, "is the old value") {
		b.addUpdate(with, without)
	} else {
		b.addUpdate(without, with)
	}
}

func (b *builder) addUpdate(before, after string) {
	c := testkit.Change{Address: fmt.Sprintf("other_thing.r%d", len(b.changes)), Actions: "update"}
	c.Before = `{"setting":` + before + `}`
	c.After = `{"setting":` + after + `}`
	b.drift = append(b.drift, testkit.Change{Address: c.Address, Actions: "update", Before: c.After, After: c.Before})
	if rapid.Bool().Draw(b.t, "forces a replacement") {
		c.Actions = "delete,create"
		c.ExtraChange = `"replace_paths":[["setting"]],`
	}
	b.changes = append(b.changes, c)
}

func quote(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}
