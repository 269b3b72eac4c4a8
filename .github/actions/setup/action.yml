name: Set up tfwarden
description: Install the tfwarden CLI on a Linux or macOS runner, checked against its release's checksum.

inputs:
  version:
    description: "A release, such as `1.2.3`. By default, the release that this action belongs to."
  mirror:
    description: "A base URL that serves a release's files as `MIRROR/v1.2.3/FILE`. By default, the releases on github.com."

outputs:
  version:
    description: "The release that was installed, such as `v1.2.3`."
    value: ${{ steps.install.outputs.version }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_MIRROR: ${{ inputs.mirror }}
