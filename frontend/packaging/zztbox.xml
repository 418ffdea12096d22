<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-zzt-world">
    <comment>ZZT world</comment>
    <icon name="zztbox"/>
    <glob pattern="*.zzt"/>
    <glob pattern="*.szt"/>
  </mime-type>
  <mime-type type="application/x-zztbox-recording">
    <comment>zztbox recording</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="zztbox"/>
    <glob pattern="*.zrec"/>
  </mime-type>
</mime-info>
