@import dev.shortlist.campaign.definition.Layout
@import dev.shortlist.campaign.definition.LayoutColumn
@import dev.shortlist.console.Display
@import java.util.List
@import java.util.Map
@param Layout saved
@param List<String> sources
@param String name = "layout"
@param String title = "Layout of the file"
!{var layout = saved != null ? saved : Layout.DEFAULT; var columns = layout.columns() == null ? List.<Map.Entry<String, LayoutColumn>>of() : List.copyOf(layout.columns().entrySet());}
<details open="${saved != null}">
  <summary>${title}</summary>
  <div class="grid">
    @template.parts.field(label = "Separator", name = name + ".separator", value = Display.separator(layout.separator()), hint = "If not a comma")
    @template.parts.field(label = "Encoding", name = name + ".encoding", value = Display.text(layout.encoding()), hint = "If not UTF-8")
  </div>
  <div class="grid">
    @template.parts.select(label = "Seeds from source", name = name + ".seeds", choices = sources, value = Display.text(layout.seeds()), none = "")
    @template.parts.select(label = "A file for each", name = name + ".file_per", choices = List.of("offer", "cell"), value = Display.text(layout.filePer()), none = "")
  </div>
  @template.parts.rows(add = "Add a column", rows = @`
    @for(int i = 0; i < columns.size(); i++)
      @template.parts.layoutColumn(row = name + ".columns.n" + i, heading = columns.get(i).getKey(), column = columns.get(i).getValue())
    @endfor
  `, blank = @`@template.parts.layoutColumn(row = name + ".columns.nN")`)
  <p class="actions"><button type="button" class="outline" hx-post="/preview/file" hx-target="next div">Show a sample of the file</button></p>
  <div id="${name.equals("layout") ? "file" : null}" aria-live="polite" data-until-input></div>
</details>
