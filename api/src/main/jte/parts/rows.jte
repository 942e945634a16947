@param String add
@param gg.jte.Content rows
@param gg.jte.Content blank
<div data-rows>
  ${rows}
  <template>${blank}</template>
  <p><button type="button" class="plain" data-add>${add}</button></p>
</div>
