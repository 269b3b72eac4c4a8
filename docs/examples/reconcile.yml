# Undo drift every night, unattended. This applies whatever is on main, so it
# runs only once the repository variable RECONCILE is "true". The guard still
# holds: a scheduled run has no consent, so it destroys only what is disposable.
name: reconcile
on:
  schedule:
    - cron: "17 3 * * *"

permissions: {}
concurrency: apply-staging

jobs:
  reconcile:
    if: vars.RECONCILE == 'true'
    runs-on: ubuntu-latest
    environment: staging
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::333333333333:role/staging-read
          aws-region: eu-west-1
      - uses: tfwarden/tfwarden@main
        with:
          working-directory: envs/staging
          lock: false
          plan-key: ${{ secrets.TFWARDEN_PLAN_KEY }}
          plan-file: staging.sealed
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::333333333333:role/staging-write
          aws-region: eu-west-1
      - id: apply
        uses: tfwarden/tfwarden@main
        with:
          command: apply
          working-directory: envs/staging
          plan-key: ${{ secrets.TFWARDEN_PLAN_KEY }}
          plan-file: staging.sealed
          comment: never
      - if: always() && steps.apply.outputs.errored-state
        uses: actions/upload-artifact@v7
        with:
          name: errored-state
          path: ${{ steps.apply.outputs.errored-state }}
          retention-days: 7
