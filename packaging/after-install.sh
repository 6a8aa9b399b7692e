#!/bin/sh
# The deb's postinst, in which electron-builder fills in the names. dpkg's triggers register the file types.
set -e
folder='/opt/${sanitizedProductName}'
update-alternatives --install '/usr/bin/${executable}' '${executable}' "$folder/${executable}" 100

# For users who may not make user namespaces. electron-builder's own script asks whether root may, which says nothing of them.
chmod 4755 "$folder/chrome-sandbox"
