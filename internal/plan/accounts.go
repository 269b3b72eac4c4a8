package plan

import (
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

const awsFamily = "aws"

// accounts is what the ARNs of the state's IAM resources say. Those of other types may be another account's.
type accounts struct {
	all      map[string]bool
	byConfig map[string][]string
	isSole   bool // the configurations differ only in region and the like
}

func isOfIAM(resourceType string) bool { return strings.HasPrefix(resourceType, "aws_iam_") }

// isAccountWide reports whether a type's names are the same in every region.
func isAccountWide(resourceType string) bool {
	return isOfIAM(resourceType) || strings.HasPrefix(resourceType, "aws_s3_bucket")
}

var iamARN = regexp.MustCompile(`^(arn:[\w-]+:iam::\d+):`)

// accountOf returns an IAM resource's partition and account, or "".
func accountOf(resource *value.Value) string {
	m := iamARN.FindStringSubmatch(resource.Get("arn").Str())
	if m == nil {
		return ""
	}
	return m[1]
}

func (ps *Providers) knownAccounts() *accounts {
	if ps.accounts != nil {
		return ps.accounts
	}
	a := &accounts{all: map[string]bool{}, byConfig: map[string][]string{}}
	for i := range ps.plan.Managed {
		resource := &ps.plan.Managed[i]
		if !isOfIAM(resource.Type) {
			continue
		}
		if account := accountOf(resource.Values()); account != "" {
			a.all[account] = true
			addOnce(a.byConfig, ps.configured(resource.Address, awsFamily).Key, account)
		}
	}
	a.isSole = len(a.all) < 2 && ps.blocks.shareAccount(ps.families[awsFamily])
	ps.accounts = a
	return a
}

// withAccount clears a doubt if every configuration leads to one account. Two configurations that the plan names
// stay apart unless ARNs join them, because the plan leaves out a dynamic assume_role block.
func (ps *Providers) withAccount(config ProviderConfig, c *Change) ProviderConfig {
	known := ps.knownAccounts()
	if config.InDoubt && known.isSole {
		return ProviderConfig{}
	}
	if found := known.byConfig[config.Key]; len(found) == 1 {
		config.Account = found[0]
	}
	if config.InDoubt && config.Account == "" {
		config.Account = accountOf(decode(c.values.Before))
	}
	return config
}
