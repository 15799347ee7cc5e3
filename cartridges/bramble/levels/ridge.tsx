<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.10" name="ridge" tilewidth="16" tileheight="16" columns="8" tilecount="48">
 <image source="ridge.png" width="128" height="96" />
 <tile id="0" type="solid" />
 <tile id="1" type="solid" />
 <tile id="2" type="solid" />
 <tile id="3" type="solid" />
 <tile id="4" type="solid" />
 <tile id="5" type="solid" />
 <tile id="6" type="solid" />
 <tile id="7" type="solid" />
 <tile id="8" type="branch" />
 <tile id="9" type="water">
  <animation>
   <frame tileid="9" duration="200" />
   <frame tileid="10" duration="200" />
   <frame tileid="11" duration="200" />
   <frame tileid="12" duration="200" />
  </animation>
 </tile>
 <tile id="38" type="berry">
  <animation>
   <frame tileid="38" duration="400" />
   <frame tileid="39" duration="400" />
  </animation>
 </tile>
 <tile id="40" type="thorns" />
 <tile id="41" type="spring" />
 <tile id="42" type="door" />
 <tile id="43" type="door" />
 <tile id="44" type="door" />
 <tile id="45" type="door" />
 <tile id="46" type="post" />
 <tile id="47" type="flag" />
</tileset>