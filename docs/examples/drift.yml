# Check for drift every six hours, with credentials that can only read.
name: drift
on:
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions: {}
concurrency: drift-prod

jobs:
  drift:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      issues: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::111111111111:role/prod-read
          aws-region: eu-west-1
      - if: ${{ !cancelled() }} # a failed login is a failed check, and should page
        uses: tfwarden/tfwarden@main
        with:
          command: drift
          working-directory: envs/prod
          expect-identity: aws:111111111111
          lock: false # the read role cannot take the lock
          slack-webhook: ${{ secrets.SLACK_WEBHOOK }}
          pagerduty-key: ${{ secrets.PAGERDUTY_KEY }}
          page-after: 12h
