VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
OUT = bin/tfwarden
LDFLAGS = -s -w -X github.com/tfwarden/tfwarden/internal/cli.version=$(VERSION)

# The versions are pinned in .ci/install-tools.
TERRAFORM_TOOLS = terraform tofu local random archive
KUBERNETES_TOOLS = etcd kube-apiserver kube-controller-manager kubectl kubernetes
WORKFLOWS = $(wildcard .github/workflows/*.yml docs/examples/*.yml)
LONG_STORY_FILES = $(addprefix internal/test/flows/,units_test.go copies_test.go examples_preview_test.go examples_recover_test.go)
LONG_STORIES = $(shell sed -n 's/^func \(Test[A-Za-z]*\).*/^\1$$/p' $(LONG_STORY_FILES) | paste -sd '|' -)
SWEEPS = ^TestOutagesWhile|^TestStandIns|^TestManual|$(LONG_STORIES)

.PHONY: build demo lint unit test sweep e2e bench

# A static binary in bin/. Releases are built by this rule too, with GOOS, GOARCH and OUT.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o '$(OUT)' .

# A blocked destroy and a drift finding, with real Terraform and no cloud.
demo: build
	@.ci/install-tools terraform local
	@.ci/demo

lint:
	@.ci/install-tools golangci-lint actionlint
	.tools/bin/golangci-lint run ./...
	go vet -tags e2e ./...
	.tools/bin/actionlint $(WORKFLOWS)

# The tests that need nothing but Go, git and bash.
unit:
	go test -short $$(go list ./... | grep -v -e /test/flows -e /test/histories)

test: lint
	@.ci/install-tools $(TERRAFORM_TOOLS) conftest terragrunt tflint trivy
	go test -timeout 30m -skip '$(SWEEPS)' ./...

# The tests that try every case of a kind: each fault at each request, and 1,500 random histories, some with the real tools.
# Also the long stories: Terragrunt units, copied states, the preview and recover examples, and the manual's steps.
sweep:
	@.ci/install-tools $(TERRAFORM_TOOLS) terragrunt tflint trivy
	go test -timeout 30m -run '$(SWEEPS)' ./internal/test/flows ./internal/test/histories
	go test -timeout 30m -run '^TestHistories$$' ./internal/test/histories -histories 1500

# The image under act, the release steps and the ways to install. One test: make e2e RUN=TestDriftWritesSummary
e2e: build
	@.ci/install-tools $(TERRAFORM_TOOLS) terragrunt act moto aws $(KUBERNETES_TOOLS)
	VERSION='$(VERSION)' .ci/e2e -test.run '$(RUN)'

bench: build
	@.ci/install-tools $(TERRAFORM_TOOLS) conftest aws moto
	go test -run '^$$' -bench . -benchtime 1x -timeout 60m ./internal/test/bench
