@import dev.shortlist.campaign.profile.AudienceProfile
@import dev.shortlist.display.Grids
@import dev.shortlist.display.Numbers
@param AudienceProfile profile
@param String segment
<p>These ${Numbers.count(profile.top())} beside the other ${Numbers.count(profile.rest())} of run ${profile.run()}. An index of 100 means equally common in both groups.</p>
@template.parts.warnings(warnings = profile.warnings())
@if(profile.columns().isEmpty() && !segment.isEmpty())
  <p><a href="/segments/${segment}">Choose the columns to keep</a></p>
@endif
<div class="pairs">
  @for(var column : profile.columns())
    <div>@template.parts.grid(grid = Grids.profile(column, "these"))</div>
  @endfor
</div>
@if(!profile.inputs().isEmpty())@template.parts.chart(kind = "drivers", title = "What drives the scores of everyone", data = profile.inputs())@endif
