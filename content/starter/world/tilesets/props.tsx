<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="16" tileheight="32" tilecount="36" columns="12">
 <image source="props.png" width="192" height="96"/>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="130"/>
   <frame tileid="18" duration="130"/>
   <frame tileid="19" duration="130"/>
   <frame tileid="20" duration="130"/>
  </animation>
 </tile>
</tileset>
