<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/verisim">
    <file>layouts.json</file>
  </gresource>
</gresources>
