# Publishes the static site at https://OWNER.github.io/REPOSITORY/.
# In a fork, do this once: allow workflows on the Actions tab; under Settings > Pages, set Source
# to "GitHub Actions"; then run this workflow. After that, each push to main publishes the site.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# A deployment that has begun is left to finish.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - name: Keep the archives that the site bundles
        uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/archives
          key: archives-${{ hashFiles('rejection_lab/hosts/site/suppliers.py', 'rejection_lab/hosts/site/licences.py') }}
      - run: pip install .
      - run: rejection-lab site _site
        env:
          REJECTION_LAB_CACHE: ${{ runner.temp }}/archives
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site
          # The site has files whose names start with a dot.
          include-hidden-files: true

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
