# Show what TFLint and Trivy find beside the resources that a pull request
# changes, and deny the plan for an error in one of them.
name: terraform
on:
  pull_request:
  merge_group:

permissions: {}

jobs:
  plan:
    runs-on: ubuntu-latest
    concurrency: plan-${{ github.ref }}
    permissions:
      contents: read
      id-token: write
      issues: write # to create the labels
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: terraform-linters/setup-tflint@v6
        with:
          tflint_version: v0.62.1
      - uses: aquasecurity/setup-trivy@v0.3.1
        with:
          version: v0.70.0
      # --force keeps a finding from failing the step: tfwarden decides.
      - run: tflint --recursive --force --format sarif > tflint.sarif
      # If the root has var files, add --tf-vars for each.
      - run: >-
          trivy config --skip-check-update --skip-version-check --disable-telemetry
          --tf-exclude-downloaded-modules --format sarif --output trivy.sarif envs/prod
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::111111111111:role/prod-read
          aws-region: eu-west-1
      - uses: tfwarden/tfwarden@main
        with:
          working-directory: envs/prod
          lock: false # the read role cannot take the lock
          sarif: |
            tflint.sarif
            trivy.sarif
          sarif-deny: error
