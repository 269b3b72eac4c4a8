package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/value"
)

// DeclaredOutputs names the outputs that are declared sensitive by the root whose state
// a terraform_remote_state reads. It is given that data source's backend and its settings.
type DeclaredOutputs func(backend string, settings map[string]string) []string

// AddContents makes known the secrets of a plan or a state. declared may be nil.
func (s *Set) AddContents(contents *plan.Contents, declared DeclaredOutputs) {
	l := newLearner()
	for object := range contents.Objects(mayHoldSecret) {
		if object.Type == remoteState && declared != nil {
			markDeclared(object.Values, declared)
		}
		l.learnObject(object)
	}
	s.insert(l.secrets())
}

// AddVariables makes known the values of the sensitive variables, and the secrets in the others. Each has its name as Key.
func (s *Set) AddVariables(sensitive, others []value.Value) {
	l := newLearner()
	for i := range sensitive {
		l.learn(&sensitive[i], claim{deliberate: true, naming: namingOf(sensitive[i].Key, true)})
	}
	for i := range others {
		l.learnObject(plan.Object{Kind: plan.OfVariable, Name: others[i].Key, Values: &others[i]})
	}
	s.insert(l.secrets())
}

const remoteState = "terraform_remote_state"

// markDeclared gives back the marks that outputs lose on their way through terraform_remote_state.
func markDeclared(source *value.Value, declared DeclaredOutputs) {
	settings := map[string]string{}
	value.Members(source.Get("config"), nil, func(name string, setting, _ *value.Value) { settings[name] = setting.Text })
	for _, name := range declared(source.Get("backend").Str(), settings) {
		if output := source.Get("outputs").Get(name); !output.IsNull() {
			output.Hidden = true
		}
	}
}

func (l *learner) learnObject(object plan.Object) {
	walk(object.Values, Owner{Type: object.Type, Name: object.Name}, func(v, parent *value.Value, own label) bool {
		isNamed := own.isData || own.naming >= leading
		switch {
		case v.Hidden && callsPlain(object.Type, parent, v) && (!isNamed || isOnlyInSecretsFolder(parent.Get("name").Str(), v.Text)):
			l.learnPlain(v, parent, object.Kind == plan.OfDataSource)
		case v.Hidden:
			isDeclared := object.Kind == plan.OfVariable || object.Type == remoteState && parent != object.Values
			l.learn(v, claim{deliberate: isNamed || isDeclared || hasSensitiveName(v.Key), naming: own.naming})
		case own.why(v) != 0:
			l.learnUnmarked(v, own, object.Kind == plan.OfVariable || object.Type == remoteState)
		case v.Kind == value.String && v.Document() == nil:
			l.learnLabelled(v.Text, 0)
		default:
			return true
		}
		return false
	})
}

// isOnlyInSecretsFolder is for a parameter like /password-reset/prod/env, whose own name is no secret's.
// /db/password/prod is one, and so is any whose value looks generated.
func isOnlyInSecretsFolder(name, text string) bool {
	folder, own := path.Split(name)
	isOfSecret := namingOf(path.Base(folder), true) >= certain && !isPlainKey(own)
	return folder != "" && !Named(own) && !isOfSecret && !leading.spreads(text, false)
}

// hasSensitiveName is for blocks such as set_sensitive and protected_settings, in which all is secret.
func hasSensitiveName(key string) bool {
	return strings.Contains(key, "sensitive") || strings.HasPrefix(key, "secure_") || strings.HasPrefix(key, "protected_")
}

// learnUnmarked takes a scalar that only its label calls a secret.
func (l *learner) learnUnmarked(v *value.Value, own label, isUnseen bool) {
	text := v.Text
	if decoded, _ := decode(text); decoded != "" {
		text = decoded
	}
	isData := own.isData && spreadsFromInside(v.Key, &value.Value{Kind: value.String, Text: text}, own.naming, true)
	if isData || own.naming.spreads(v.Text, isUnseen) {
		l.learnText(v.Text, claim{deliberate: true, naming: own.naming})
	}
}

// plainness is how a resource says that a value which its provider always marks is no secret.
type plainness struct {
	resourceType, attribute string
	sibling                 string
	says                    []string
}

var plainnesses = []plainness{
	{"aws_ssm_parameter", "value", "type", []string{"String", "StringList"}},
	{"aws_ssm_parameters_by_path", "values", "", nil},
	{"aws_cloudwatch_event_connection", "value", "is_value_secret", []string{"false"}},
	{"azurerm_api_management_named_value", "value", "secret", []string{"false"}},
	{"azurerm_api_management_workspace_named_value", "value", "secret", []string{"false"}},
	{"azurerm_eventgrid_event_subscription", "value", "secret", []string{"false"}},
	{"azurerm_eventgrid_system_topic_event_subscription", "value", "secret", []string{"false"}},
	{"tfe_variable", "value", "sensitive", []string{"false"}},
	{"tfe_outputs", "values", "", nil},
}

// callsPlain reports whether the resource calls a marked value plain, or some of its elements.
func callsPlain(resourceType string, parent, v *value.Value) bool {
	return slices.ContainsFunc(plainnesses, func(p plainness) bool {
		saysSo := p.sibling == "" || slices.Contains(p.says, parent.Get(p.sibling).Str())
		return p.resourceType == resourceType && p.attribute == v.Key && saysSo
	})
}

// learnPlain takes what is secret in a value for which callsPlain holds. isRead says that the configuration reads it.
func (l *learner) learnPlain(v, parent *value.Value, isRead bool) {
	if v.IsScalar() {
		l.learnPlainText(v, isRead)
		return
	}
	for i := range v.Items {
		item := &v.Items[i]
		name := item.Key + parent.Get("names").At(i).Str()
		isPlainParameter := strings.HasPrefix(parent.Get("types").At(i).Str(), "String")
		isPlainOutput := parent.Get("nonsensitive_values").Get(item.Key) != nil
		if (isPlainParameter || isPlainOutput) && (!Named(name) || isOnlyInSecretsFolder(name, item.Text)) {
			l.learnPlainText(item, isRead)
		} else {
			l.learn(item, claim{deliberate: true, naming: namingOf(name, true)})
		}
	}
}

func (l *learner) learnPlainText(v *value.Value, isRead bool) {
	v.Hidden = false // the object is our own copy
	l.learnObject(plan.Object{Values: v})
	if !isRead {
		return
	}
	walk(v, Owner{}, func(inner, _ *value.Value, _ label) bool {
		l.plain[inner.Text] = true
		for item := range strings.SplitSeq(inner.Text, ",") {
			l.plain[item] = true
		}
		return true
	})
}

// mayHoldSecret is a quick test of a resource's JSON, type or name, which spares decoding most of a plan twice.
func mayHoldSecret(json string) bool {
	hasCredentials := strings.Contains(json, "@") && len(findCredentials(nil, json)) > 0
	return hasCredentials || json == remoteState || strings.Contains(json, "_secret_") || hasSecretName(json)
}
