# One environment for each pull request, torn down when it closes. Nobody reviews
# these applies, so keep them in an account of their own. Merge this first, as
# envs/preview/tfwarden.yml:
#
#   guard:
#     disposable: ["*"]
#
# Don't make this a required check. It guards nothing, is skipped for forks, and
# does not run in a merge queue.
name: preview
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]

permissions: {}
concurrency: preview-${{ github.event.number }}

jobs:
  preview:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    environment: preview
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
          role-to-assume: arn:aws:iam::222222222222:role/preview-read
          aws-region: eu-west-1
      - uses: tfwarden/tfwarden@main
        with:
          destroy: ${{ github.event.action == 'closed' }}
          lock: false
          working-directory: envs/preview
          name: preview
          config: envs/preview/tfwarden.yml
          backend-config: key=preview/${{ github.event.number }}.tfstate
          var: suffix=pr-${{ github.event.number }}
          plan-key: ${{ secrets.TFWARDEN_PREVIEW_KEY }}
          plan-file: preview.sealed
          comment: changes
          pr-labels: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::222222222222:role/preview-write
          aws-region: eu-west-1
      - id: apply
        uses: tfwarden/tfwarden@main
        with:
          command: apply
          expect-identity: aws:222222222222
          trusted-branches: |
            refs/pull/*/merge
            main
          working-directory: envs/preview
          name: preview
          config: envs/preview/tfwarden.yml
          backend-config: key=preview/${{ github.event.number }}.tfstate
          var: suffix=pr-${{ github.event.number }}
          plan-key: ${{ secrets.TFWARDEN_PREVIEW_KEY }}
          plan-file: preview.sealed
          comment: changes
          pr-labels: false
      - if: always() && steps.apply.outputs.errored-state
        uses: actions/upload-artifact@v4
        with:
          name: errored-state
          path: ${{ steps.apply.outputs.errored-state }}
          retention-days: 7
