package policy

import "sigs.k8s.io/yaml"

// decodeYAML reads the first document as JSON values, with the library that
// conftest uses: `no` is a boolean, and dates and keys are strings. An empty
// file is nil.
func decodeYAML(content []byte) (any, error) {
	text, err := yaml.YAMLToJSON(content)
	if err != nil {
		return nil, err
	}
	return decodeJSON(text)
}
