name: Kubeproof
description: Checks Kubernetes manifests, Flux and Argo CD repositories and Ansible inventories, and what a pull request does to them.
branding: { icon: shield, color: blue }

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  since:
    description: Report only what is new since this revision. By default it is the base of the pull request; "none" reports everything.
    default: ''
  flags:
    description: Further flags of "kubeproof check", one a line, such as --fail-on=warning.
    default: ''
  download:
    description: Whether to download the charts and remote bases that the files name, and to cache them. Either true or false.
    default: 'true'

# Inputs reach the steps as variables and never as part of a shell line. The steps start in the action's own folder,
# so that no .npmrc or tsconfig.json of the checked repository applies to them.
runs:
  using: composite
  steps:
    - name: Build Kubeproof
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare.mjs

    - name: List the downloads
      id: downloads
      if: inputs.download != 'false'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_DOWNLOAD: ${{ inputs.download }}
      run: node --import tsx scripts/action.ts list

    - name: Restore the downloads
      id: restore
      if: steps.downloads.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.downloads.outputs.folders }}
        key: ${{ steps.downloads.outputs.key }}
        restore-keys: ${{ steps.downloads.outputs.prefix }}

    - name: Download
      if: steps.downloads.outputs.key != ''
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
      run: node --import tsx scripts/action.ts download

    - name: Save the downloads
      if: steps.downloads.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.downloads.outputs.folders }}
        key: ${{ steps.downloads.outputs.key }}

    - name: Check
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FLAGS: ${{ inputs.flags }}
      run: node --import tsx scripts/action.ts check
