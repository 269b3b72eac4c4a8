// Package flows holds the tests that take the whole program through a user's
// story, with real git, real Terraform and OpenTofu, a locking state backend
// and a fake GitHub.
package flows
