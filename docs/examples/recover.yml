# Apply a plan that you have read, after an apply was refused or failed half-way.
# Copy the inputs from that run's report; for several roots, add a `roots` input.
# Without a fingerprint this applies only what the last merged pull request
# showed, and prints the inputs for the rest.
name: recover
on:
  workflow_dispatch:
    inputs:
      expect-fingerprint:
        description: The fingerprint of the plan that you have read
      allow-destroy:
        description: The addresses that it destroys, with commas between
      pr-number:
        description: The pull request whose approval covers protected destroys

permissions: {}
concurrency: apply-prod

jobs:
  apply:
    runs-on: ubuntu-latest
    environment: prod
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::111111111111:role/prod-write
          aws-region: eu-west-1
      - id: apply
        uses: tfwarden/tfwarden@main
        with:
          command: apply
          working-directory: envs/prod
          plan-key: ${{ secrets.TFWARDEN_PLAN_KEY }}
          expect-fingerprint: ${{ inputs.expect-fingerprint }}
          allow-destroy: ${{ inputs.allow-destroy }}
          pr-number: ${{ inputs.pr-number }}
      - if: always() && steps.apply.outputs.errored-state
        uses: actions/upload-artifact@v4
        with:
          name: errored-state
          path: ${{ steps.apply.outputs.errored-state }}
          retention-days: 7
