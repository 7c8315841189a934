# Tests every change, and publishes the site that passed on the default branch. docs/hosting.md says how to switch it on.
name: Site

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # ./dev installs the browsers with apt-get, and Ubuntu has them only as snaps.
    container:
      image: rust:1.96-trixie
      options: --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: rustup component add clippy rustfmt
      - uses: actions/cache@v4
        with:
          path: /opt/passlab-tools
          key: tools-${{ hashFiles('scripts/setup.sh', 'Cargo.toml') }}
      # Firefox refuses to run as root in another user's home.
      - run: HOME=/root PASSLAB_TOOLS=/opt/passlab-tools ./dev test
      - if: failure()
        uses: actions/upload-artifact@v4
        with: { name: test-results, path: test-results, if-no-files-found: ignore }
      # The browser tests ran on this build of the site.
      - uses: actions/upload-pages-artifact@v3
        with: { path: dist }

  publish:
    needs: test
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
