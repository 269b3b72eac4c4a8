# One job for each affected root, each with its own roles, and still one comment.
# Make "report" the required check. The roots give their roles in .tfwarden.yml:
#
#   roots:
#     - name: prod
#       path: envs/prod
#       matrix: {role: "arn:aws:iam::111111111111:role/prod"}
#
# A matrix has no order. Where roots depend on each other, apply them in one job
# as monorepo.yml does.
name: terraform
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions: {}
concurrency: terraform-${{ github.ref }}

jobs:
  roots:
    runs-on: ubuntu-latest
    permissions:
      actions: read # to find the last run that succeeded
      contents: read
      pull-requests: read
    outputs:
      matrix: ${{ steps.roots.outputs.matrix }}
      count: ${{ steps.roots.outputs.count }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: roots
        uses: tfwarden/tfwarden@main
        with:
          command: roots
          roots: changed

  plan:
    needs: roots
    if: github.event_name != 'push' && needs.roots.outputs.count > 0
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pull-requests: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.roots.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ matrix.role }}-read
          aws-region: eu-west-1
      - id: plan
        uses: tfwarden/tfwarden@main
        with:
          roots: ${{ matrix.name }}
          lock: false
          plan-key: ${{ secrets.TFWARDEN_PLAN_KEY }}
          comment: never
          pr-labels: false
      - if: always() && steps.plan.outputs.report-path
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ strategy.job-index }}
          path: ${{ steps.plan.outputs.report-path }}
          overwrite: true
          retention-days: 7

  report:
    needs: [roots, plan]
    if: always() && github.event_name != 'push' # a skipped job counts as a passed check
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write # to create the labels
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: report-*
          path: reports
      - uses: tfwarden/tfwarden@main
        with:
          command: report
          reports: reports
          expect-roots: ${{ needs.roots.outputs.matrix }}

  apply:
    needs: roots
    if: github.event_name == 'push' && needs.roots.outputs.count > 0
    runs-on: ubuntu-latest
    environment: ${{ matrix.name }}
    permissions:
      actions: read # to find the last run that succeeded
      contents: read
      id-token: write
      pull-requests: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.roots.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ matrix.role }}-write
          aws-region: eu-west-1
      - id: apply
        uses: tfwarden/tfwarden@main
        with:
          command: apply
          roots: ${{ matrix.name }}
          plan-key: ${{ secrets.TFWARDEN_PLAN_KEY }}
      - if: always() && steps.apply.outputs.errored-state
        uses: actions/upload-artifact@v7
        with:
          name: errored-state-${{ strategy.job-index }}
          path: ${{ steps.apply.outputs.errored-state }}
          retention-days: 7
