// Package e2e tests the container image as a workflow uses it, under act.
//
// The tests carry the build tag e2e. Run them with "make e2e", which builds the image and provides a container
// engine. Servers that a test starts on 127.0.0.1 are reachable from the workflow's containers.
package e2e
