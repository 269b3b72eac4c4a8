package policy

import (
	"errors"
	"regexp"

	"sigs.k8s.io/yaml"
)

// yamlSyntaxError matches the messages of the library's scanner and parser, which are fixed texts. On the first line of
// a file they name no line. Its other messages quote keys, values and anchors, and a data file can hold secrets.
var yamlSyntaxError = regexp.MustCompile(
	`^yaml: (line \d+: |did not find |could not find |found |mapping (keys|values) |block sequence |control characters )`)

// decodeYAML reads the first document as JSON values, with the library that
// conftest uses: `no` is a boolean, and dates and keys are strings. An empty
// file is nil.
func decodeYAML(content []byte) (any, error) {
	text, err := yaml.YAMLToJSON(content)
	if err != nil && yamlSyntaxError.MatchString(err.Error()) {
		return nil, err
	}
	if err != nil {
		return nil, errors.New("it has a tag, an anchor, a key or a value that cannot be read as JSON")
	}
	return decodeJSON(text)
}
